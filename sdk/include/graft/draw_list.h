// A frame's 2D drawing as a renderer gets it from gft_draw->compose. Games have no use for this.
#ifndef GRAFT_DRAW_LIST_H
#define GRAFT_DRAW_LIST_H

#include <graft/sprite.h>

// One sprite, shape or glyph: a parallelogram in the picture's pixels, from the top left.
typedef struct gft_quad {
    gft_vec2 corner;
    gft_vec2 across; // the side from `corner` along which the region's x runs
    gft_vec2 down;   // the side from `corner` along which the region's y runs
    float radius;    // of the rounded corners
    float thickness; // of the outline; 0 fills it, and less fills it with hard edges
    gft_rect region; // in the source's pixels; of no size if the quad is plain
    gft_rect clip;   // in the picture's pixels; nothing is drawn outside it
    gft_color color; // linear; it multiplies the source
} gft_quad;

// The texture that a batch of quads samples.
typedef enum gft_quad_source {
    GFT_QUAD_SOURCE_NONE,   // its quads are all plain
    GFT_QUAD_SOURCE_IMAGE,  // the batch's image
    GFT_QUAD_SOURCE_FONT,   // the atlas of the batch's font, which was made in code
    GFT_QUAD_SOURCE_GLYPHS, // the batch's page of the glyph cache
} gft_quad_source;

// Consecutive quads that sample one source, and so can be drawn in one call.
typedef struct gft_quad_batch {
    gft_quad_source source;
    gft_handle resource; // the image or the font
    bool nearest;        // sample without filtering
    uint32_t first;      // an index into gft_draw_list.quads
    uint32_t count;
    uint64_t page; // an index into gft_draw_list.pages
} gft_quad_batch;

// How the quads of one batch are blended and shaded.
typedef struct gft_quad_effect {
    gft_blend blend;
    gft_shader shader;     // null is the renderer's own
    gft_material material; // for the shader's parameters; may be null
    uint32_t first_value;  // with a shader: that of its first quad, in gft_draw_list.values
    // Some quad has more than one of the source's pixels in one of the picture's.
    bool is_shrunk;
    GFT_SPARE(1);
} gft_quad_effect;

// The width, and the greatest height, of a page of the glyph cache, in pixels.
enum { GFT_GLYPHS_SIDE = 1024 };

// A page of the glyph cache: the glyphs of any fonts, at the sizes at which they are drawn.
typedef struct gft_glyph_page {
    const uint8_t *pixels; // in rows of GFT_GLYPHS_SIDE
    uint32_t rows;         // how many are in use
    bool is_color;         // a pixel is premultiplied sRGB and alpha, and not one byte of coverage
    uint64_t version;      // changes whenever `pixels` does
    GFT_SPARE(1);
} gft_glyph_page;

// A frame's 2D drawing, from gft_draw->compose. All of it lasts until the frame ends.
struct gft_draw_list {
    const gft_quad *quads; // from the back to the front
    const gft_quad_batch *batches;
    uint32_t quad_count;
    uint32_t batch_count;
    // If this is opaque it fills the picture, so there is no need to draw the world.
    gft_color backdrop;
    // The first of `pages`, which is never in colour: one byte of coverage a pixel, in rows of
    // GFT_GLYPHS_SIDE.
    const uint8_t *glyphs;
    uint32_t glyph_rows;    // how many rows of `glyphs` are in use
    uint64_t glyph_version; // changes whenever `glyphs` does
    bool complete;          // false if memory ran out
    const gft_glyph_page *pages;
    uint32_t page_count;
    const gft_quad_effect *effects; // one for each batch
    const gft_vec4 *values;         // one for each quad whose batch has a shader
    uint32_t value_count;
    // Under a gft_pixel_art, so many of the first batches are in a picture of `coarse_size`. That
    // begins as what lies in `coarse_place`, and is then enlarged to there without blending.
    uint32_t coarse_batches;
    gft_vec2 coarse_size;
    gft_rect coarse_place; // in the picture's pixels
};

#endif
