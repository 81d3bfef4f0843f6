// Shaping and rasterising text, as the draw module asks it of the font module. Games draw text with
// <graft/draw.h>, and have no use for this.
#ifndef GRAFT_SHAPING_H
#define GRAFT_SHAPING_H

#include <graft/font.h>
#include <graft/math.h>

// The most fonts that the setting `font.fallbacks` may list.
enum { GFT_MAX_FALLBACK_FONTS = 32 };

// What layout needs to know of a font, from gft_shaping->traits.
typedef struct gft_font_traits {
    // Differs between fonts that shape or look differently. 0 if the font has only an atlas.
    uint64_t identity;
    float em;      // its em, as a share of its line height
    bool is_color; // it has colour glyphs, as emoji fonts do
    GFT_SPARE(1);
} gft_font_traits;

// What Unicode's algorithms say of one character in its paragraph, from gft_shaping->analyze.
GFT_STRUCT(gft_character_info,
    (uint32_t, script), // an ISO 15924 tag; punctuation has that of the letters beside it
    (uint32_t, mirror), // the character as it is shown: a bracket is turned round from right to left
    (uint32_t, level)); // of bidirectional embedding: odd is right to left

// A part of a paragraph that has one font, script and direction.
typedef struct gft_text_run {
    const uint32_t *paragraph; // code points; those beside the run decide how its ends join
    uint32_t paragraph_length;
    uint32_t first;
    uint32_t count;
    uint32_t script;
    bool right_to_left;
    GFT_SPARE(1);
} gft_text_run;

// One glyph of a shaped run. Its lengths are in ems.
GFT_STRUCT(gft_shaped_glyph,
    (uint32_t, id),      // within its font; 0 is the font's glyph for what it lacks
    (uint32_t, cluster), // the index in the paragraph of the first character that it shows
    (float, advance),    // how far the pen then moves to the right
    (gft_vec2, offset)); // from the pen, with Y down

// Which glyph gft_shaping->rasterize draws, and how.
typedef struct gft_glyph_request {
    uint32_t id;
    float em;             // in pixels
    float shift;          // to the right, of less than a pixel
    uint32_t max_side;    // a larger glyph is drawn smaller, to be stretched
    gft_color foreground; // the text's colour, which parts of a colour glyph may take

    GFT_SPARE(1);
} gft_glyph_request;

// A rasterised glyph.
typedef struct gft_glyph_bitmap {
    const uint8_t *pixels; // rows from the top, with no padding
    uint32_t width;        // 0 if the glyph is blank
    uint32_t height;
    gft_vec2 corner; // its top left, from the pen on the baseline, in its own pixels with Y down
    float stretch;   // how many of the requested pixels one of its own covers
    bool is_color;   // a pixel is premultiplied sRGB and alpha, and not one byte of coverage
    bool has_foreground; // it depends on the request's `foreground`
    GFT_SPARE(1);
} gft_glyph_bitmap;

// Turns Unicode text into glyphs, and glyphs into pixels. A font that is given to `covers`, `shape`
// or `rasterize` must have loaded, and have an identity.
GFT_INTERFACE(shaping, 1,
    // Writes the fonts of the setting `font.fallbacks`, loaded or not, and returns how many there
    // are. `fonts` has room for GFT_MAX_FALLBACK_FONTS. Main thread.
    (uint32_t, fallbacks, (gft_font *fonts)),
    // What layout needs to know of a font. All zero if it has only an atlas. Main thread.
    (gft_font_traits, traits, (gft_font font)),
    // Writes an `info` for each code point of a paragraph, whose direction is that of its first
    // letter. False if memory ran out. Main thread.
    (bool, analyze, (const uint32_t *paragraph, uint32_t length, gft_character_info *info)),
    // Whether the font can show all of these code points, perhaps composed or decomposed. Main
    // thread.
    (bool, covers, (gft_font font, const uint32_t *characters, uint32_t count)),
    // Gives the run's glyphs from left to right, with kerning, ligatures, joining and marks. They
    // last until the next call of `shape`. False if memory ran out. Main thread.
    (bool, shape, (gft_font font, const gft_text_run *run, const gft_shaped_glyph **glyphs,
                   uint32_t *count)),
    // Draws a glyph. Its pixels last until the next call of `rasterize`, and a damaged glyph is
    // blank. False if memory ran out. Main thread.
    (bool, rasterize, (gft_font font, const gft_glyph_request *request, gft_glyph_bitmap *bitmap)));

#endif
