graft_builtin_module(arena)
