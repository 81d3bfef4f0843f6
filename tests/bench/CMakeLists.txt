# graft-bench. Each rows/NAME.c is one row and defines `bench_NAME`; entt/ and ozz/ hold the sides
# that need C++. Peers are used if CMake finds them installed: name their prefixes in CMAKE_PREFIX_PATH.
find_package(flecs QUIET CONFIG)

file(GLOB rows CONFIGURE_DEPENDS rows/*.c)
set(row_list "")
foreach(row IN LISTS rows)
    get_filename_component(name ${row} NAME_WE)
    string(APPEND row_list " X(${name})")
endforeach()
file(CONFIGURE OUTPUT row_list.h CONTENT "#define BENCH_ROWS(X)${row_list}\n")

add_executable(graft_bench copies.c crowd.c crowd_flecs.c designer.c hits.c main.c measure.c shooting.c
    small_churn.c terrain.c tool_client.c workshop.c ${rows})
set_target_properties(graft_bench PROPERTIES
    OUTPUT_NAME graft-bench RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_include_directories(graft_bench PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(graft_bench PRIVATE BENCH_SET="${CMAKE_CURRENT_SOURCE_DIR}/bench.json"
    BENCH_SCENE_SET="${CMAKE_CURRENT_SOURCE_DIR}/scene.json")
target_compile_definitions(graft_bench PRIVATE _GNU_SOURCE BENCH_LAUNCHER="$<TARGET_FILE:graft>"
    BENCH_REPLAYS="${PROJECT_SOURCE_DIR}/tests/fixtures/replays"
    BENCH_FIXTURES="${PROJECT_BINARY_DIR}/tests/fixtures")
target_link_libraries(graft_bench PRIVATE graft::runtime ${CMAKE_DL_LIBS})

# The program, and all that its rows load or start.
add_custom_target(benchmarks)
add_dependencies(benchmarks graft_bench graft test_fixtures)

if(TARGET flecs::flecs_static)
    target_link_libraries(graft_bench PRIVATE flecs::flecs_static)
elseif(TARGET flecs::flecs)
    target_link_libraries(graft_bench PRIVATE flecs::flecs)
endif()
if(flecs_FOUND)
    target_compile_definitions(graft_bench PRIVATE BENCH_FLECS)
endif()

pkg_check_modules(bench_assimp QUIET IMPORTED_TARGET assimp)
if(bench_assimp_FOUND)
    target_link_libraries(graft_bench PRIVATE PkgConfig::bench_assimp)
    target_compile_definitions(graft_bench PRIVATE BENCH_ASSIMP)
endif()

# flecs gets the scene module's arithmetic.
target_sources(graft_bench PRIVATE ${PROJECT_SOURCE_DIR}/modules/core/scene/hierarchy/kernels.c)
target_include_directories(graft_bench PRIVATE ${PROJECT_SOURCE_DIR}/modules/core/scene)

target_sources(graft_bench PRIVATE yard.c)
target_compile_definitions(graft_bench PRIVATE
    BENCH_COLLISION_SET="${CMAKE_CURRENT_SOURCE_DIR}/collision.json")

target_sources(graft_bench PRIVATE army.c boxes.c)
find_package(embree 3 QUIET CONFIG)
if(embree_FOUND)
    target_link_libraries(graft_bench PRIVATE embree)
    target_compile_definitions(graft_bench PRIVATE BENCH_EMBREE)
endif()

# EnTT is headers alone, and its package cannot be loaded until C++ is enabled.
find_path(GRAFT_ENTT_INCLUDE_DIR entt/signal/dispatcher.hpp)
if(GRAFT_ENTT_INCLUDE_DIR)
    enable_language(CXX)
    file(GLOB sides CONFIGURE_DEPENDS entt/*.cpp)
    target_sources(graft_bench PRIVATE ${sides})
    # With GCC's usual limits, how much of EnTT is inlined depends on what else is in the file.
    set_source_files_properties(${sides} PROPERTIES COMPILE_OPTIONS
        "$<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=400;--param=max-inline-insns-single=400;--param=max-inline-insns-auto=200>")
    target_compile_features(graft_bench PRIVATE cxx_std_20)
    target_include_directories(graft_bench SYSTEM PRIVATE ${GRAFT_ENTT_INCLUDE_DIR})
    target_compile_definitions(graft_bench PRIVATE BENCH_ENTT ENTT_NO_MIXIN)
endif()

add_library(bench_knight INTERFACE)
target_include_directories(bench_knight INTERFACE .)
target_compile_definitions(bench_knight INTERFACE
    BENCH_ROBOT="${PROJECT_SOURCE_DIR}/sdk/examples/animation/content/robot.glb")
target_link_libraries(graft_bench PRIVATE bench_knight)

# ozz-animation installs no package.
find_path(GRAFT_OZZ_INCLUDE_DIR ozz/animation/runtime/sampling_job.h)
if(GRAFT_OZZ_INCLUDE_DIR)
    enable_language(CXX)
    foreach(name ozz_animation_offline ozz_animation ozz_base)
        find_library(GRAFT_${name} ${name} REQUIRED)
        target_link_libraries(graft_bench PRIVATE ${GRAFT_${name}})
    endforeach()
    target_sources(graft_bench PRIVATE ozz/posing.cpp)
    target_compile_features(graft_bench PRIVATE cxx_std_20)
    target_include_directories(graft_bench SYSTEM PRIVATE ${GRAFT_OZZ_INCLUDE_DIR})
    target_compile_definitions(graft_bench PRIVATE BENCH_OZZ)
endif()

add_subdirectory(physics)
target_link_libraries(graft_bench PRIVATE bench_physics)

add_subdirectory(render)
add_subdirectory(allocators)
target_link_libraries(graft_bench PRIVATE bench_allocators)
