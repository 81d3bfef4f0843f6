graft_builtin_module(ecs)
