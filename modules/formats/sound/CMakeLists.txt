graft_builtin_module(sound)
