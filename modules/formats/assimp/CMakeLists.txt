graft_builtin_module(assimp PACKAGES assimp)
