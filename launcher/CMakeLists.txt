# The `graft` command.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(graft ${sources})
target_link_libraries(graft PRIVATE graft::runtime)
file(RELATIVE_PATH command_to_library /${CMAKE_INSTALL_BINDIR} /${CMAKE_INSTALL_LIBDIR})
set_target_properties(graft PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR}
    INSTALL_RPATH "$ORIGIN/${command_to_library}")
file(RELATIVE_PATH package_to_template /${GRAFT_PACKAGE_DIR} /${GRAFT_DATA_DIR}/template)
target_compile_definitions(graft PRIVATE GRAFT_PACKAGE_TO_TEMPLATE="${package_to_template}")
add_dependencies(graft graft_modules)
install(TARGETS graft)
