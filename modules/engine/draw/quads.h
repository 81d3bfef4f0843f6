// Collects the frame's quads, in batches by their source.
#ifndef DRAW_QUADS_H
#define DRAW_QUADS_H

#include "canvas.h"

#include <graft/draw_list.h>

typedef struct quad_list {
    GFT_ARRAY(gft_quad) quads;
    GFT_ARRAY(gft_quad_batch) batches;
    gft_rect clip; // for the quads to come
    bool out_of_memory;
} quad_list;

// A 2D affine transform: the point (x, y) is at `origin + x * across + y * down` in the picture.
typedef struct transform_2d {
    gft_vec2 origin, across, down;
} transform_2d;

// Leaves out what is wholly clipped, transparent or not finite. `source` may be NULL.
void quads_add(quad_list *list, gft_quad quad, const gft_quad_batch *source);
// Between two points of the picture, with round ends.
void quads_add_line(quad_list *list, gft_vec2 from, gft_vec2 to, gft_color color, float thickness);
// `quad.region` is in the image's pixels.
void quads_add_image(quad_list *list, gft_quad quad, gft_image image, bool pixel_exact);

static inline gft_vec2 transform_point(const transform_2d *at, float x, float y) {
    return (gft_vec2){at->origin.x + x * at->across.x + y * at->down.x,
                      at->origin.y + x * at->across.y + y * at->down.y};
}

static inline gft_quad transform_quad(const transform_2d *at, gft_rect rect, gft_color color) {
    return (gft_quad){.corner = transform_point(at, rect.x, rect.y),
                      .across = gft_vec2_scale(at->across, rect.width),
                      .down = gft_vec2_scale(at->down, rect.height),
                      .color = color};
}

#endif
