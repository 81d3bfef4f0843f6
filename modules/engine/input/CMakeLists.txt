graft_builtin_module(input)
