# The scenes and the engines of the physics rows.
add_library(bench_physics INTERFACE)
target_sources(bench_physics INTERFACE contest.c graft.c stage.c)
target_compile_definitions(bench_physics INTERFACE
    BENCH_PHYSICS_SET="${CMAKE_CURRENT_SOURCE_DIR}/physics.json")

find_package(box3d QUIET CONFIG)
if(box3d_FOUND)
    # Its package would switch on the assertions in its headers for a build with debug information.
    set_property(TARGET box3d::box3d PROPERTY INTERFACE_COMPILE_DEFINITIONS "")
    add_library(bench_box3d STATIC box3d.c)
    target_link_libraries(bench_box3d PRIVATE box3d::box3d graft::sdk)
    target_link_libraries(bench_physics INTERFACE bench_box3d)
    target_compile_definitions(bench_physics INTERFACE BENCH_BOX3D)
endif()

find_package(Jolt QUIET CONFIG)
if(Jolt_FOUND)
    enable_language(CXX)
    # Jolt's package picks definitions by our configuration, but they change its classes, and so must
    # be those of its own. That has to be Distribution, its fastest, which adds only NDEBUG.
    get_target_property(definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
    list(FILTER definitions EXCLUDE REGEX "[<>]")
    set_property(TARGET Jolt::Jolt PROPERTY INTERFACE_COMPILE_DEFINITIONS ${definitions} NDEBUG)
    # A library of its own keeps Jolt's instruction sets from the other rows' code.
    add_library(bench_jolt STATIC jolt.cpp)
    target_compile_features(bench_jolt PRIVATE cxx_std_20)
    target_link_libraries(bench_jolt PRIVATE Jolt::Jolt graft::sdk)
    target_link_libraries(bench_physics INTERFACE bench_jolt)
    target_compile_definitions(bench_physics INTERFACE BENCH_JOLT)
endif()
