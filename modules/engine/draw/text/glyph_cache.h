// Keeps rasterised glyphs in pages for the renderer, within the setting `draw.glyph_bytes`.
#ifndef DRAW_GLYPH_CACHE_H
#define DRAW_GLYPH_CACHE_H

#include "../state.h"

#include <graft/draw_list.h>

// NULL if it is not there. It lasts until the next glyph is added.
const draw_glyph *glyph_cache_find(uint64_t key);
// NULL if there is no room for it, which sets the cache's `full`.
const draw_glyph *glyph_cache_add(uint64_t key, const gft_glyph_bitmap *bitmap);
// The line height, in pixels, above which text is rasterised smaller, and stretched.
float glyph_cache_largest_size(void);

// Call it before a frame's quads are made, and glyph_cache_make_room afterwards.
void glyph_cache_begin_frame(void);
// If the frame's glyphs did not fit, empties the cache and returns true, for the quads to be made
// again. `tries` is how often they have been made.
bool glyph_cache_make_room(uint32_t tries);
// Fills in the list's pages. False if memory ran out.
bool glyph_cache_describe(gft_draw_list *list, gft_allocator allocator);
void glyph_cache_clear(void);

#endif
