# `graft run` configures and builds this by itself. An IDE can too, in the same build/ folder.
cmake_minimum_required(VERSION 3.21)
project(NEW_GAME LANGUAGES C)
find_package(graft REQUIRED HINTS [=[GRAFT_PACKAGE]=])

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(PROJECT_BINARY_DIR STREQUAL "${PROJECT_SOURCE_DIR}/build")
    file(CREATE_LINK "${PROJECT_BINARY_DIR}/compile_commands.json"
        "${PROJECT_SOURCE_DIR}/compile_commands.json" RESULT linked SYMBOLIC)
endif()

# List further source files here, in C or C++.
graft_add_module(NEW_GAME src/NEW_GAME.c TARGET module)
target_compile_options(module PRIVATE $<$<C_COMPILER_ID:GNU,Clang>:-Wall>)

graft_add_test(NEW_GAME_test tests/NEW_GAME_test.c)
graft_add_schemas()
graft_install(NEW_GAME README.md content example include)
