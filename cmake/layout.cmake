# Where things go. The build tree has the shape of an installed one, so the runtime finds modules
# and content the same way in both: relative to its own library. An output folder that ends in $<0:>
# gets no subfolder for the configuration.
foreach(kind BINDIR LIBDIR DATADIR DATAROOTDIR INCLUDEDIR MANDIR DOCDIR)
    if(IS_ABSOLUTE "${CMAKE_INSTALL_${kind}}")
        file(RELATIVE_PATH CMAKE_INSTALL_${kind} "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_${kind}}")
    endif()
endforeach()
set(GRAFT_MODULE_DIR ${CMAKE_INSTALL_LIBDIR}/graft/modules)
set(GRAFT_PACKAGE_DIR ${CMAKE_INSTALL_LIBDIR}/cmake/graft)
set(GRAFT_DATA_DIR ${CMAKE_INSTALL_DATADIR}/graft)

# The build tree links to the content rather than copying it, so that edits in the checkout show.
# On Windows a symbolic link needs a privilege, and a junction does not.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${GRAFT_DATA_DIR})
foreach(folder content sdk/templates)
    get_filename_component(name ${folder} NAME)
    set(link ${PROJECT_BINARY_DIR}/${GRAFT_DATA_DIR}/${name})
    if(NOT CMAKE_HOST_WIN32)
        file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${link} SYMBOLIC)
    elseif(NOT EXISTS ${link})
        file(TO_NATIVE_PATH ${link} link)
        file(TO_NATIVE_PATH ${PROJECT_SOURCE_DIR}/${folder} target)
        execute_process(COMMAND cmd /c mklink /J ${link} ${target} OUTPUT_QUIET
            COMMAND_ERROR_IS_FATAL ANY)
    endif()
endforeach()
install(DIRECTORY content sdk/templates DESTINATION ${GRAFT_DATA_DIR})
install(DIRECTORY docs TYPE DOC)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

# Copies files into the build tree, and installs them in the same place.
function(graft_provide destination)
    foreach(file IN LISTS ARGN)
        get_filename_component(name ${file} NAME)
        configure_file(${file} ${PROJECT_BINARY_DIR}/${destination}/${name} COPYONLY)
    endforeach()
    install(FILES ${ARGN} DESTINATION ${destination})
endfunction()

# The notices that every bundle gets: Graft's, and those of what is compiled into it.
function(graft_provide_licence name)
    foreach(file IN LISTS ARGN)
        if(EXISTS ${file})
            configure_file(${file} ${PROJECT_BINARY_DIR}/${GRAFT_DATA_DIR}/licenses/${name}.txt COPYONLY)
            install(FILES ${file} DESTINATION ${GRAFT_DATA_DIR}/licenses RENAME ${name}.txt)
            return()
        endif()
    endforeach()
endfunction()

# stb and MinGW have no pkg-config file, and keep their notices in the prefix of stb's headers.
find_path(GRAFT_STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)
string(REGEX REPLACE "/include(/stb)?/?$" "" prefix "${GRAFT_STB_INCLUDE_DIR}")
graft_provide_licence(graft ${PROJECT_SOURCE_DIR}/LICENSE)
graft_provide_licence(stb ${prefix}/share/licenses/stb/LICENSE
    ${prefix}/share/stb/copyright /usr/share/doc/libstb-dev/copyright)
if(MINGW)
    graft_provide_licence(mingw-w64 ${prefix}/share/licenses/crt/COPYING.MinGW-w64-runtime.txt
        /usr/share/doc/mingw-w64-common/copyright)
endif()

# Windows has no place for libraries but beside the program, so a toolchain file may name a prefix
# whose DLLs go there, with their notices.
if(WIN32 AND GRAFT_DEPENDENCY_PREFIX)
    file(GLOB libraries CONFIGURE_DEPENDS ${GRAFT_DEPENDENCY_PREFIX}/bin/*.dll)
    graft_provide(${CMAKE_INSTALL_BINDIR} ${libraries})
    file(GLOB folders RELATIVE ${GRAFT_DEPENDENCY_PREFIX} ${GRAFT_DEPENDENCY_PREFIX}/share/licenses/*)
    foreach(folder IN LISTS folders)
        file(GLOB notices ${GRAFT_DEPENDENCY_PREFIX}/${folder}/*)
        graft_provide(${folder} ${notices})
    endforeach()
endif()
