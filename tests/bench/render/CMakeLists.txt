# The programs that the render rows start. The peers need a window, and so xvfb-run.
graft_add_module(cubes cubes.c TARGET bench_cubes FOLDER ${CMAKE_CURRENT_BINARY_DIR})
graft_add_module(town town.c TARGET bench_town FOLDER ${CMAKE_CURRENT_BINARY_DIR})
graft_add_module(knights knights.c TARGET bench_knights FOLDER ${CMAKE_CURRENT_BINARY_DIR})
graft_add_module(sprites sprites.c TARGET bench_sprites FOLDER ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(bench_knights PRIVATE bench_knight)
add_dependencies(benchmarks bench_cubes bench_town bench_knights bench_sprites graft_modules)
target_sources(graft_bench PRIVATE render_run.c)
target_compile_definitions(graft_bench PRIVATE BENCH_CUBES="$<TARGET_FILE:bench_cubes>"
    BENCH_TOWN="$<TARGET_FILE:bench_town>" BENCH_KNIGHTS="$<TARGET_FILE:bench_knights>"
    BENCH_SPRITES="$<TARGET_FILE:bench_sprites>")

find_program(GRAFT_XVFB_RUN xvfb-run)
if(NOT GRAFT_XVFB_RUN)
    return()
endif()
target_compile_definitions(graft_bench PRIVATE BENCH_XVFB_RUN="${GRAFT_XVFB_RUN}")

find_package(raylib 6.0 QUIET CONFIG)
if(raylib_FOUND)
    add_executable(bench_raylib cubes_raylib.c)
    target_link_libraries(bench_raylib PRIVATE graft::sdk raylib m)
    add_executable(bench_raylib_knights knights_raylib.c)
    target_link_libraries(bench_raylib_knights PRIVATE graft::sdk bench_knight raylib m)
    add_executable(bench_raylib_sprites sprites_raylib.c)
    target_link_libraries(bench_raylib_sprites PRIVATE graft::sdk raylib m)
    add_dependencies(benchmarks bench_raylib bench_raylib_knights bench_raylib_sprites)
    target_compile_definitions(graft_bench PRIVATE BENCH_RAYLIB="$<TARGET_FILE:bench_raylib>"
        BENCH_RAYLIB_KNIGHTS="$<TARGET_FILE:bench_raylib_knights>"
        BENCH_RAYLIB_SPRITES="$<TARGET_FILE:bench_raylib_sprites>")
endif()

find_program(GRAFT_GODOT NAMES godot3-runner godot3)
if(GRAFT_GODOT)
    target_compile_definitions(graft_bench PRIVATE BENCH_GODOT="${GRAFT_GODOT}"
        BENCH_GODOT_PROJECT="${CMAKE_CURRENT_SOURCE_DIR}/godot")
endif()
