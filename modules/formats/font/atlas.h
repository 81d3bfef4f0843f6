// Packs glyphs into a font's atlas.
#ifndef FONT_ATLAS_H
#define FONT_ATLAS_H

#include <graft/array.h>
#include <graft/font.h>

typedef struct font_atlas {
    gft_load *load;
    GFT_ARRAY(gft_glyph) glyphs;
    GFT_ARRAY(uint8_t) pixels;
    uint32_t width;
    uint32_t x, y; // where the next glyph goes, on the lowest shelf
} font_atlas;

font_atlas font_begin_atlas(gft_load *load, uint32_t width);
// Glyphs come in the order of their characters. Returns the glyph's top left pixel, for the caller
// to fill its box, or NULL with the load's error.
uint8_t *font_add_glyph(font_atlas *atlas, gft_glyph glyph);
// The atlas must have a glyph.
gft_font_data font_finish(const font_atlas *atlas, int32_t ascent, int32_t line_height);

#endif
