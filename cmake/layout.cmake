# Where things go. The build tree has the shape of an installed one, so the runtime finds modules
# and content the same way in both: relative to its own library.
set(GRAFT_MODULE_DIR ${CMAKE_INSTALL_LIBDIR}/graft/modules)
set(GRAFT_PACKAGE_DIR ${CMAKE_INSTALL_LIBDIR}/cmake/graft)
set(GRAFT_DATA_DIR ${CMAKE_INSTALL_DATADIR}/graft)

# The build tree links to the content rather than copying it, so that edits in the checkout show.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${GRAFT_DATA_DIR})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/content ${PROJECT_BINARY_DIR}/${GRAFT_DATA_DIR}/content
    SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/sdk/template ${PROJECT_BINARY_DIR}/${GRAFT_DATA_DIR}/template
    SYMBOLIC)
install(DIRECTORY content sdk/template DESTINATION ${GRAFT_DATA_DIR})
