graft_builtin_module(image PACKAGES stb)
