# Has a module list its headers' types from one of its source files alone; see that header.
function(graft_list_types_once target)
    if(MSVC)
        return()
    endif()
    target_compile_options(${target} PRIVATE
        "SHELL:-include \"${PROJECT_SOURCE_DIR}/cmake/list_types_once.h\"")
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
        file(STRINGS ${source} descriptor REGEX "^GFT_MODULE\\(")
        if(descriptor)
            set_source_files_properties(${source} PROPERTIES COMPILE_DEFINITIONS IS_MAIN_SOURCE)
        endif()
    endforeach()
endfunction()

# graft_provide_static_licences(MODULE LIBRARY...)
#
# `graft bundle` finds a shared library's notice by itself. This keeps the notices of those of the
# libraries that are static, for the bundles that have the module.
function(graft_provide_static_licences module)
    list(FILTER ARGN INCLUDE REGEX "\\.a$")
    list(FILTER ARGN EXCLUDE REGEX "\\.dll\\.a$")
    foreach(library IN LISTS ARGN)
        get_filename_component(name ${library} NAME_WE)
        string(REGEX REPLACE "^lib|demux$" "" name ${name})
        string(REGEX REPLACE "/lib(64)?/.*" "/share" share ${library})
        file(GLOB notices ${share}/licenses/${name}/* ${share}/licenses/lib${name}/*
            ${share}/${name}/copyright ${share}/lib${name}/copyright
            ${share}/doc/lib${name}-dev/copyright)
        if(notices)
            graft_provide(${GRAFT_DATA_DIR}/licenses/${module}/${name} ${notices})
        else()
            message(WARNING "Found no licence notice for ${library}; add it to your bundles")
        endif()
    endforeach()
endfunction()

# graft_builtin_module(NAME [PACKAGES pkg-config-name[>=version]...])
#
# Builds every C file in and below the current folder as the module NAME, with the target NAME_module.
# If a package is missing, the module is left out, with a message.
function(graft_builtin_module name)
    cmake_parse_arguments(PARSE_ARGV 1 module "" "" "PACKAGES")
    if(module_PACKAGES)
        pkg_check_modules(${name}_packages QUIET IMPORTED_TARGET GLOBAL ${module_PACKAGES})
        if(NOT ${name}_packages_FOUND)
            message(WARNING "The ${name} module is left out: it needs ${module_PACKAGES}")
            return()
        endif()
    endif()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
    graft_add_module(${name} ${sources}
        TARGET ${name}_module FOLDER ${PROJECT_BINARY_DIR}/${GRAFT_MODULE_DIR})
    graft_list_types_once(${name}_module)
    if(module_PACKAGES)
        target_link_libraries(${name}_module PRIVATE PkgConfig::${name}_packages)
        graft_provide_static_licences(${name} ${${name}_packages_LINK_LIBRARIES})
    endif()
    set_property(GLOBAL APPEND PROPERTY GRAFT_BUILTIN_MODULES ${name})
    add_dependencies(graft_modules ${name}_module)
    install(TARGETS ${name}_module LIBRARY DESTINATION ${GRAFT_MODULE_DIR})
endfunction()

add_custom_target(graft_modules)
file(GLOB lists CONFIGURE_DEPENDS */*/CMakeLists.txt)
foreach(list IN LISTS lists)
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
