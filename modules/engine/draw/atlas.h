// Rasterises the built-in font's glyphs at the sizes in use, and keeps them in one atlas.
#ifndef DRAW_ATLAS_H
#define DRAW_ATLAS_H

#include "stroke_font.h"

// A glyph can begin at GLYPH_PHASES subpixel positions.
enum { GLYPH_PHASES = 4, GLYPH_MAX_SIZE = 256 };

typedef struct glyph_request {
    uint32_t character;
    float size; // of a line, in pixels: a multiple of a quarter, up to GLYPH_MAX_SIZE
    uint32_t phase;
    bool bold;
    bool monospace;
} glyph_request;

// How far the pen advances, in the font units of stroke_paths.h.
float atlas_advance(uint32_t character, bool bold, bool monospace);
// Finds or rasterises the glyph. Its offset is from the pen, on the baseline. NULL if it is blank,
// or if it does not fit, which sets the atlas's `full`.
const draw_glyph *atlas_find(glyph_request request);
void atlas_clear(void);

#endif
