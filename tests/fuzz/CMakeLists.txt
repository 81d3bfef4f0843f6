# graft-fuzz: libFuzzer on every parser of ours. Other presets only describe it to the linter.
if(NOT TARGET graft_civetweb OR NOT TARGET font_module OR NOT TARGET audio_module
    OR NOT TARGET tiled_module)
    return()
endif()
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(graft_fuzz EXCLUDE_FROM_ALL ${sources}
    ${PROJECT_SOURCE_DIR}/runtime/platform/dwarf.c
    ${PROJECT_SOURCE_DIR}/runtime/platform/posix/elf.c
    ${PROJECT_SOURCE_DIR}/modules/tools/http/access.c)
set_target_properties(graft_fuzz PROPERTIES OUTPUT_NAME graft-fuzz
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR})
target_include_directories(graft_fuzz PRIVATE
    ${PROJECT_SOURCE_DIR}/runtime ${PROJECT_SOURCE_DIR}/modules/tools)
target_compile_definitions(graft_fuzz PRIVATE _GNU_SOURCE
    FUZZ_RIG="${PROJECT_SOURCE_DIR}/tests/fixtures/rigs/arm.glb"
    FUZZ_JPEG="${PROJECT_SOURCE_DIR}/tests/fixtures/formats/quarters-turned.jpg")
target_link_libraries(graft_fuzz PRIVATE graft::runtime graft_civetweb m)
# The draco module is C++, and finds the sanitizers' functions for that here.
target_link_options(graft_fuzz PRIVATE -fsanitize=fuzzer -fsanitize-link-c++-runtime)
foreach(module memory resource image model material sound ecs scene draw input actions spatial
        collision physics animation counter font audio inspect inspector tiled tilemap)
    add_dependencies(graft_fuzz ${module}_module)
endforeach()
foreach(module draco meshopt)
    if(TARGET ${module}_module)
        add_dependencies(graft_fuzz ${module}_module)
    endif()
endforeach()

# The library check's seed: the smallest module there is.
add_custom_command(TARGET graft_fuzz POST_BUILD VERBATIM
    COMMAND ${CMAKE_COMMAND} -E make_directory ${CMAKE_CURRENT_BINARY_DIR}/library
    COMMAND ${CMAKE_C_COMPILER} -shared -fPIC -nostdlib -Wl,-z,noseparate-code,-z,norelro
        -Wl,--no-as-needed -lm -xc ${CMAKE_CURRENT_SOURCE_DIR}/seeds/library.txt
        -o ${CMAKE_CURRENT_BINARY_DIR}/library/tiny.so)

# And the same as a DLL.
find_program(GRAFT_MINGW_COMPILER x86_64-w64-mingw32-gcc-posix)
if(GRAFT_MINGW_COMPILER)
    add_custom_command(TARGET graft_fuzz POST_BUILD VERBATIM
        COMMAND ${CMAKE_COMMAND} -E make_directory ${CMAKE_CURRENT_BINARY_DIR}/dll
        COMMAND ${GRAFT_MINGW_COMPILER} -shared -nostdlib
            -Wl,--entry=gft_module_entry,--build-id,--no-insert-timestamp
            -xc ${CMAKE_CURRENT_SOURCE_DIR}/seeds/dll.txt -lkernel32
            -o ${CMAKE_CURRENT_BINARY_DIR}/dll/tiny.dll)
endif()
