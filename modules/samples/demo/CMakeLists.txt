graft_builtin_module(demo)
