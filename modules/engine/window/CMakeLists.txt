graft_builtin_module(window PACKAGES sdl2)
