graft_builtin_module(assimp PACKAGES assimp>=5.2)
