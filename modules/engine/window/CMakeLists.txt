graft_builtin_module(window PACKAGES sdl2>=2.0.22)
