# Defines graft::utf8proc, if that is there. What links it is compiled with HAS_UTF8PROC.
pkg_check_modules(GRAFT_UTF8PROC QUIET IMPORTED_TARGET GLOBAL libutf8proc>=2.5)
if(NOT GRAFT_UTF8PROC_FOUND)
    message(WARNING "libutf8proc>=2.5 is missing, so file names must spell their accents exactly, "
        "and text takes each code point for a character")
    return()
endif()
target_compile_definitions(PkgConfig::GRAFT_UTF8PROC INTERFACE HAS_UTF8PROC)
add_library(graft::utf8proc ALIAS PkgConfig::GRAFT_UTF8PROC)
add_library(utf8proc_module ALIAS PkgConfig::GRAFT_UTF8PROC) # for the label needs-utf8proc
