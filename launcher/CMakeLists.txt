# The `graft` command, and the program that it puts in bundles.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(graft ${sources})
add_executable(graft::command ALIAS graft)
target_link_libraries(graft PRIVATE graft::runtime)
file(RELATIVE_PATH command_to_library /${CMAKE_INSTALL_BINDIR} /${CMAKE_INSTALL_LIBDIR})
set_target_properties(graft PROPERTIES
    EXPORT_NAME command
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR}$<0:>
    INSTALL_RPATH "$ORIGIN/${command_to_library}")
file(RELATIVE_PATH package_to_template /${GRAFT_PACKAGE_DIR} /${GRAFT_DATA_DIR}/templates)
target_compile_definitions(graft PRIVATE GRAFT_PACKAGE_TO_TEMPLATE="${package_to_template}")
add_dependencies(graft graft_modules graft_player)
install(TARGETS graft EXPORT graftTargets)

# It runs only in a bundle. The older kind of search path serves the runtime's own needs too.
add_executable(graft_player player/main.c host.c options.c report.c session.c)
target_link_libraries(graft_player PRIVATE graft::runtime)
set_target_properties(graft_player PROPERTIES
    OUTPUT_NAME player
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}/graft$<0:>
    INSTALL_RPATH "$ORIGIN/lib"
    BUILD_WITH_INSTALL_RPATH ON
    WIN32_EXECUTABLE ON)
target_link_options(graft_player PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--disable-new-dtags>
    $<$<BOOL:${MSVC}>:/ENTRY:mainCRTStartup>)
install(TARGETS graft_player DESTINATION ${CMAKE_INSTALL_LIBDIR}/graft)

configure_file(graft.1.in graft.1 @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/graft.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.bash
    DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/bash-completion/completions RENAME graft)
