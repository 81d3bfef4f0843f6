// Turns one placed glyph into a quad, and rasterises it at that size if it is not in the cache.
#ifndef DRAW_GLYPHS_H
#define DRAW_GLYPHS_H

#include "../quads.h"
#include "typeface.h"

// One rasterisation of a glyph. Lengths are in pixels, and multiples of a quarter.
typedef struct glyph_size {
    float line;
    float shift;
    float outline;
} glyph_size;

// What is drawn of a text's glyphs in one go: all their outlines, or all of themselves.
typedef struct glyph_ink {
    const gft_text_style *style;
    gft_color color;
    float outline; // its width; 0 is the glyphs themselves
    glyph_size size;
    float phases; // the places within a pixel at which a glyph can begin; 0 if it is stretched or
                  // turned
} glyph_ink;

glyph_ink glyphs_choose_ink(const gft_text_style *style, gft_color color, float outline,
                            const transform_2d *at);
// The origin of `pen` is on the baseline.
void glyphs_add(quad_list *list, const text_face *face, uint32_t id, const glyph_ink *ink,
                transform_2d pen);

static inline bool is_upright(const transform_2d *at) {
    return at->across.y == 0 && at->down.x == 0 && at->across.x == at->down.y && at->down.y > 0;
}

#endif
