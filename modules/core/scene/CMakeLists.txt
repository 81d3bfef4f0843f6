graft_builtin_module(scene)
