# What tests of a cross build need: the tools that they run by their usual names, and `native-graft`,
# the command as built for this machine. This adds to `environment`.
set(GRAFT_NATIVE ${PROJECT_SOURCE_DIR}/build/default/bin/graft CACHE FILEPATH
    "The command as built for this machine, to compare results with")
set(tools ${CMAKE_CURRENT_BINARY_DIR}/tools)
file(MAKE_DIRECTORY ${tools})

if(WIN32)
    add_executable(relay support/wine/relay.c)
    target_link_libraries(relay PRIVATE graft::sdk -municode)
    target_compile_definitions(relay PRIVATE
        ON_HOST="${CMAKE_CURRENT_SOURCE_DIR}/support/wine/on_host")
    foreach(tool cc c++ clang addr2line strip cmake ninja native-graft)
        add_custom_command(TARGET relay POST_BUILD
            COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:relay> ${tools}/${tool}.exe)
    endforeach()
    add_dependencies(test_support relay)
    list(APPEND environment "GRAFT_NATIVE=${GRAFT_NATIVE}"
        "WINEPATH=${drive}${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR}\\;${drive}${tools}")
else()
    list(GET CMAKE_CROSSCOMPILING_EMULATOR -1 system_root)
    file(CREATE_LINK ${CMAKE_C_COMPILER} ${tools}/cc SYMBOLIC)
    file(CREATE_LINK ${CMAKE_ADDR2LINE} ${tools}/addr2line SYMBOLIC)
    file(CREATE_LINK ${GRAFT_NATIVE} ${tools}/native-graft SYMBOLIC)
    list(APPEND environment "PATH=${tools}:$ENV{PATH}" "QEMU_LD_PREFIX=${system_root}")
endif()
