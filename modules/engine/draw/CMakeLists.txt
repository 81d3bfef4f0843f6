graft_builtin_module(draw)

pkg_check_modules(draw_unicode QUIET IMPORTED_TARGET GLOBAL libutf8proc>=2.5)
if(draw_unicode_FOUND)
    target_link_libraries(draw_module PRIVATE PkgConfig::draw_unicode)
    target_compile_definitions(draw_module PRIVATE HAS_UTF8PROC)
else()
    message(WARNING "The draw module takes each code point for a character: it needs libutf8proc>=2.5")
endif()
