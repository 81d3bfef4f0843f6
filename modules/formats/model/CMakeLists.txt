graft_builtin_module(model)
