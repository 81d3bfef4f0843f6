graft_builtin_module(font PACKAGES SDL2_ttf)
