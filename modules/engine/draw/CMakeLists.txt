graft_builtin_module(draw)
