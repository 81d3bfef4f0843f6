cmake_minimum_required(VERSION 3.21)
project(graft VERSION 1.0.0 LANGUAGES C
    DESCRIPTION "A game-engine runtime that you never restart")

option(GRAFT_BUILD_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(GRAFT_WERROR "Treat compiler warnings as errors" $ENV{GRAFT_WERROR})
set(GRAFT_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "The kind of build" FORCE)
endif()

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
include(cmake/layout.cmake)
include(cmake/flags.cmake)
include(cmake/stb.cmake)
include(cmake/recast.cmake)

add_subdirectory(sdk)
add_subdirectory(runtime)
add_subdirectory(modules)
add_subdirectory(launcher)

if(GRAFT_BUILD_TESTS)
    enable_testing()
    add_subdirectory(sdk/examples)
    add_subdirectory(tests)
endif()
if(PROJECT_IS_TOP_LEVEL)
    include(cmake/packages.cmake)
endif()
