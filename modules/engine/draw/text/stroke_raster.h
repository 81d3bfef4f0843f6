// Rasterises the built-in font's glyphs.
#ifndef DRAW_STROKE_RASTER_H
#define DRAW_STROKE_RASTER_H

#include "stroke_font.h"

typedef struct stroke_request {
    uint32_t character;
    float size;  // of a line, in pixels
    float shift; // to the right, of less than a pixel
    bool bold;
    bool monospace;
} stroke_request;

// How far the pen advances, in the font units of stroke_paths.h.
float stroke_advance(uint32_t character, bool bold, bool monospace);
// The pixels last until the next call. False if memory ran out.
bool stroke_rasterize(stroke_request request, gft_glyph_bitmap *bitmap);

#endif
