// Inks the built-in font's letters at the sizes in use, and keeps them in one atlas.
#ifndef DRAW_ATLAS_H
#define DRAW_ATLAS_H

#include "stroke_font.h"

// A pixel has this many places at which a glyph can begin.
enum { GLYPH_PHASES = 4, GLYPH_MAX_SIZE = 256 };

typedef struct glyph_request {
    uint32_t character;
    float size; // of a line, in pixels: a multiple of a quarter, up to GLYPH_MAX_SIZE
    uint32_t phase;
    bool bold;
    bool monospace;
} glyph_request;

// In the units of strokes.h.
float atlas_advance(uint32_t character, bool bold, bool monospace);
// Its offset is from the pen, on the baseline. NULL if it has no ink, or the atlas is now `full`.
const draw_glyph *atlas_find(glyph_request request);
void atlas_clear(void);

#endif
