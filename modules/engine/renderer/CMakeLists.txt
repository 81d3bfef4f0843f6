graft_builtin_module(renderer PACKAGES epoxy)
