graft_builtin_module(webp PACKAGES libwebp>=1.0 libwebpdemux>=1.0)
