# FreeType 2.11.1 calls itself 24.1.18 here.
graft_builtin_module(font PACKAGES freetype2>=24.1.18 harfbuzz>=2.6 fribidi>=1.0)
