# Not every system's civetweb has a pkg-config file.
find_path(GRAFT_CIVETWEB_INCLUDE_DIR civetweb.h)
find_library(GRAFT_CIVETWEB_LIBRARY civetweb)
if(NOT GRAFT_CIVETWEB_INCLUDE_DIR OR NOT GRAFT_CIVETWEB_LIBRARY)
    message(WARNING "The http module is left out, and --inspect with it: it needs civetweb 1.15")
    return()
endif()
add_library(graft_civetweb INTERFACE)
target_include_directories(graft_civetweb SYSTEM INTERFACE ${GRAFT_CIVETWEB_INCLUDE_DIR})
target_link_libraries(graft_civetweb INTERFACE ${GRAFT_CIVETWEB_LIBRARY} $<$<BOOL:${WIN32}>:ws2_32>)

graft_builtin_module(http)
target_link_libraries(http_module PRIVATE graft_civetweb)
if(NOT WIN32)
    target_compile_definitions(http_module PRIVATE _POSIX_C_SOURCE=200809L) # for sigaction
endif()
