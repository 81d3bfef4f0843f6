// A bitmap font of printable ASCII, which needs no file.
#ifndef RENDERER_FONT_H
#define RENDERER_FONT_H

#include <graft/base.h>

enum { FONT_WIDTH = 5, FONT_HEIGHT = 9 };

// Whether the dot, counted from the glyph's top left, is inked. Other characters are blank.
bool font_dot(char character, uint32_t x, uint32_t y);

#endif
