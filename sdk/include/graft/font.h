// Fonts: TTF, OTF and TTC files, for gft_draw to draw text in. A font's data is an atlas of its
// common letters, for code that draws them itself. All lengths are in pixels.
#ifndef GRAFT_FONT_H
#define GRAFT_FONT_H

#include <graft/resource.h>

// Where one character is in a font's atlas, and how it is placed on a line.
typedef struct gft_glyph {
    uint32_t character; // a Unicode code point
    uint16_t x, y;      // its box in the atlas, from the top left
    uint16_t width, height;
    int16_t left;    // of the box, to the right of the pen
    int16_t top;     // of the box, above the baseline
    int16_t advance; // how far the pen then moves to the right
} gft_glyph;

// A font at one size: for a file, its Latin, Greek and Cyrillic letters and common signs at the
// setting `font.size`. It belongs to the resource, and is valid until the frame ends.
typedef struct gft_font_data {
    int32_t ascent;          // from the top of a line to its baseline
    int32_t line_height;     // from one baseline to the next
    const gft_glyph *glyphs; // by character; at least one
    uint32_t glyph_count;
    uint32_t atlas_width;
    uint32_t atlas_height;
    const uint8_t *atlas; // how much of each pixel is inked, in rows from the top
    // The font module points this at the data itself, and then gft_draw shapes and rasterises any
    // of the file's glyphs at any size. A font that is made in code is drawn from its atlas.
    const struct gft_font_data *scalable;
    GFT_SPARE(3);
} gft_font_data;

// A handle to a font. This also declares gft_font_load, gft_font_request and gft_font_get; see
// GFT_RESOURCE.
GFT_RESOURCE(gft_font, gft_font_data);

// Finds the glyph for a Unicode code point, within the font's atlas. NULL if that lacks it. Any
// thread.
static inline const gft_glyph *gft_font_glyph(const gft_font_data *font, uint32_t character) {
    uint32_t low = 0;
    for (uint32_t high = font->glyph_count; high - low > 1;) {
        const uint32_t middle = (low + high) / 2;
        *(font->glyphs[middle].character <= character ? &low : &high) = middle;
    }
    return font->glyphs[low].character == character ? &font->glyphs[low] : NULL;
}

#endif
