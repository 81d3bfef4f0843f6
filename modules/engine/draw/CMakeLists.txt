graft_builtin_module(draw)
if(TARGET graft::utf8proc)
    target_link_libraries(draw_module PRIVATE graft::utf8proc)
endif()
