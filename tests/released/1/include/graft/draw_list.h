// A frame's 2D drawing as a renderer gets it from gft_draw->compose. Games have no use for this.
#ifndef GRAFT_DRAW_LIST_H
#define GRAFT_DRAW_LIST_H

#include <graft/draw.h>

// A parallelogram in the picture's pixels, from the top left.
typedef struct gft_quad {
    gft_vec2 corner;
    gft_vec2 across; // the side from `corner` along which the region's x runs
    gft_vec2 down;
    float radius;    // of the corners
    float thickness; // of the outline; 0 fills it
    gft_rect region; // in the source's pixels; of no size if the quad is plain
    gft_rect clip;
    gft_color color;
} gft_quad;

typedef enum gft_quad_source {
    GFT_QUAD_SOURCE_NONE,
    GFT_QUAD_SOURCE_IMAGE,
    GFT_QUAD_SOURCE_FONT,   // its atlas
    GFT_QUAD_SOURCE_GLYPHS, // the list's own
} gft_quad_source;

// Quads that follow each other and read from one source.
typedef struct gft_quad_batch {
    gft_quad_source source;
    gft_handle resource; // the image or the font
    bool nearest;
    uint32_t first;
    uint32_t count;
    GFT_SPARE(1);
} gft_quad_batch;

enum { GFT_GLYPHS_SIDE = 1024 };

struct gft_draw_list {
    const gft_quad *quads; // from the back to the front
    const gft_quad_batch *batches;
    uint32_t quad_count;
    uint32_t batch_count;
    // If this is opaque it fills the picture, so there is no need to draw the world.
    gft_color backdrop;
    // The built-in font's atlas: a byte of ink a pixel, in rows of GFT_GLYPHS_SIDE.
    const uint8_t *glyphs;
    uint32_t glyph_rows;    // that are in use
    uint64_t glyph_version; // differs whenever they do
    bool complete;          // false if memory ran out
};

#endif
