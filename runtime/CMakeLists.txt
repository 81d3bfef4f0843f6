# libgraft: the runtime.
pkg_check_modules(cjson REQUIRED IMPORTED_TARGET libcjson)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(graft_runtime SHARED ${sources})
add_library(graft::runtime ALIAS graft_runtime)
set_target_properties(graft_runtime PROPERTIES
    OUTPUT_NAME graft
    EXPORT_NAME runtime
    SOVERSION ${PROJECT_VERSION_MAJOR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR})
target_include_directories(graft_runtime
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(graft_runtime
    PUBLIC graft_sdk
    PRIVATE PkgConfig::cjson Threads::Threads ${CMAKE_DL_LIBS})

file(RELATIVE_PATH library_to_data /${CMAKE_INSTALL_LIBDIR} /${GRAFT_DATA_DIR})
target_compile_definitions(graft_runtime PRIVATE GFT_BUILDING_RUNTIME
    GRAFT_VERSION="${PROJECT_VERSION}" GRAFT_LIBRARY_TO_DATA="${library_to_data}")
file(GLOB posix_sources CONFIGURE_DEPENDS platform/posix/*.c)
set_source_files_properties(${posix_sources} PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)

install(TARGETS graft_runtime EXPORT graftTargets)
install(DIRECTORY include/graft TYPE INCLUDE)
