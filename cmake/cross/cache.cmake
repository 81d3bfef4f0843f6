# Where `libraries` puts what it cross-builds: outside the checkout, so that all clones share it.
if(NOT "$ENV{GRAFT_CACHE}" STREQUAL "")
    set(GRAFT_CACHE "$ENV{GRAFT_CACHE}")
elseif(NOT "$ENV{XDG_CACHE_HOME}" STREQUAL "")
    set(GRAFT_CACHE "$ENV{XDG_CACHE_HOME}/graft")
else()
    set(GRAFT_CACHE "$ENV{HOME}/.cache/graft")
endif()

# Makes CMake and pkg-config find the libraries of one target, and none of this machine's.
macro(graft_cross_root target)
    set(CMAKE_FIND_ROOT_PATH "${GRAFT_CACHE}/${target}")
    set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
    set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
    set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
    set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE BOTH)
    set(ENV{PKG_CONFIG_LIBDIR} "${CMAKE_FIND_ROOT_PATH}/lib/pkgconfig")
    set(ENV{PKG_CONFIG_PATH} "")
endmacro()
