graft_builtin_module(ui)
