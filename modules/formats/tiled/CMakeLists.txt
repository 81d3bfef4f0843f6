graft_builtin_module(tiled PACKAGES expat>=2.2 zlib libzstd>=1.3)
