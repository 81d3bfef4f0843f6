# FreeType 2.10.4 calls itself 23.4.17 here.
graft_builtin_module(font PACKAGES freetype2>=23.4.17 harfbuzz>=2.7 fribidi>=1.0)
