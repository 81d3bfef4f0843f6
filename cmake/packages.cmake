# `cpack` in the build folder makes a .tar.gz that can be unpacked anywhere (a .zip for Windows),
# and a .deb where Debian's tools are installed.
set(CPACK_PACKAGE_CONTACT "The Graft maintainers")
set(CPACK_PACKAGE_VENDOR ${CPACK_PACKAGE_CONTACT})
set(CPACK_PACKAGE_DESCRIPTION "Save a texture, a shader, a scene or your game's code, and the running game
carries on with the change and with its state. This package holds the graft
command, the runtime, the built-in modules and the SDK.")
set(CPACK_PACKAGE_FILE_NAME graft-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
    GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_SOURCE_GENERATOR "")

if(WIN32)
    set(CPACK_GENERATOR ZIP)
else()
    set(CPACK_GENERATOR TGZ)
    find_program(GRAFT_SHLIBDEPS dpkg-shlibdeps)
    if(GRAFT_SHLIBDEPS AND NOT CMAKE_CROSSCOMPILING)
        list(APPEND CPACK_GENERATOR DEB)
    endif()
endif()

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR})
# OpenGL is loaded by name, where dpkg-shlibdeps cannot see it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1, libegl1")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "gcc | c-compiler, libc6-dev, binutils, cmake (>= 3.21), ninja-build, pkgconf | pkg-config")
include(CPack)
