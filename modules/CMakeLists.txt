# graft_builtin_module(NAME [PACKAGES pkg-config-name...])
#
# Builds every C file in the current folder as the module NAME, with the target NAME_module.
# If a package is missing, the module is left out, with a message.
function(graft_builtin_module name)
    cmake_parse_arguments(PARSE_ARGV 1 module "" "" "PACKAGES")
    if(module_PACKAGES)
        pkg_check_modules(${name}_packages QUIET IMPORTED_TARGET ${module_PACKAGES})
        if(NOT ${name}_packages_FOUND)
            message(WARNING "The ${name} module is left out: it needs ${module_PACKAGES}")
            return()
        endif()
    endif()
    file(GLOB sources CONFIGURE_DEPENDS *.c)
    graft_add_module(${name} ${sources}
        TARGET ${name}_module FOLDER ${PROJECT_BINARY_DIR}/${GRAFT_MODULE_DIR})
    if(module_PACKAGES)
        target_link_libraries(${name}_module PRIVATE PkgConfig::${name}_packages)
    endif()
    add_dependencies(graft_modules ${name}_module)
    install(TARGETS ${name}_module LIBRARY DESTINATION ${GRAFT_MODULE_DIR})
endfunction()

add_custom_target(graft_modules)
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
