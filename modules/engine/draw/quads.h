// Collects the frame's quads, in batches by their source.
#ifndef DRAW_QUADS_H
#define DRAW_QUADS_H

#include "canvas.h"

#include <graft/draw_list.h>

// As a quad's `thickness`.
#define HARD_EDGES (-1.0f)

// Its first four arrays are those of a gft_draw_list. The members after them apply to the quads to
// come.
typedef struct quad_list {
    GFT_ARRAY(gft_quad) quads;
    GFT_ARRAY(gft_quad_batch) batches;
    GFT_ARRAY(gft_quad_effect) effects;
    GFT_ARRAY(gft_vec4) values;
    uint32_t closed_batches; // that take no more quads
    gft_rect clip;
    gft_quad_effect effect;
    gft_vec4 value;    // for the effect's shader
    float rounding;    // see canvas_rounding
    bool is_pixel_art; // every image is pixel exact, and has hard edges
    bool out_of_memory;
} quad_list;

// The sides of a rectangle. Neighbours that are given the same number for a side meet exactly.
typedef struct sides {
    float left, top, right, bottom;
} sides;

// A 2D affine transform: the point (x, y) is at `origin + x * across + y * down` in the picture.
typedef struct transform_2d {
    gft_vec2 origin, across, down;
} transform_2d;

// Leaves out what is wholly clipped, transparent or not finite. `source` may be NULL.
void quads_add(quad_list *list, gft_quad quad, const gft_quad_batch *source);
// Between two points of the picture, with round ends.
void quads_add_line(quad_list *list, gft_vec2 from, gft_vec2 to, gft_color color, float thickness);
// Makes room for `count` more quads of this source, which may be NULL, in the last batch. The
// caller writes those that show after the last quad, and then calls quads_close. False if memory
// ran out.
bool quads_open(quad_list *list, uint32_t count, const gft_quad_batch *source);
void quads_close(quad_list *list, uint32_t count, bool is_shrunk);
// `quad.region` is in the image's pixels.
void quads_add_image(quad_list *list, gft_quad quad, gft_image image, bool pixel_exact);
// A quad that leaves no seam beside its neighbours, at any scale and angle.
gft_quad quads_tile(const quad_list *list, const transform_2d *at, sides tile, bool pixel_exact);

static inline gft_quad_batch quads_image_source(gft_image image, bool nearest) {
    return (gft_quad_batch){
        .source = GFT_QUAD_SOURCE_IMAGE, .resource = gft_handle_of(image), .nearest = nearest};
}

// Whether any of it can be seen. The area is not finite if any side is not.
static inline bool quad_shows(const gft_quad *quad) {
    const gft_vec2 a = quad->across, d = quad->down;
    const float area = gft_abs(a.x * d.y - a.y * d.x);
    const gft_rect clip = quad->clip;
    if (!(quad->color.a > 0 && area > 0 && area < INFINITY)) {
        return false;
    }
    if (quad->corner.x > clip.x && quad->corner.y > clip.y &&
        quad->corner.x < clip.x + clip.width && quad->corner.y < clip.y + clip.height) {
        return true;
    }
    const float left = quad->corner.x + gft_min(a.x, 0) + gft_min(d.x, 0);
    const float top = quad->corner.y + gft_min(a.y, 0) + gft_min(d.y, 0);
    const float width = gft_abs(a.x) + gft_abs(d.x), height = gft_abs(a.y) + gft_abs(d.y);
    return clip.width > 0 && clip.height > 0 && left < clip.x + clip.width &&
           top < clip.y + clip.height && left + width > clip.x && top + height > clip.y;
}

static inline bool quad_is_shrunk(const gft_quad *quad) {
    const float error = 1.0001f;
    return quad->region.width * quad->region.width >
               error * gft_vec2_dot(quad->across, quad->across) ||
           quad->region.height * quad->region.height > error * gft_vec2_dot(quad->down, quad->down);
}

static inline gft_vec2 quads_round(const quad_list *list, gft_vec2 point) {
    return (gft_vec2){floorf(point.x + list->rounding), floorf(point.y + list->rounding)};
}

// Puts an upright quad's edges on whole pixels. The far corner is rounded, and not the size, so
// that tiles still meet.
static inline void quads_snap(const quad_list *list, gft_quad *quad) {
    if (quad->across.y == 0 && quad->down.x == 0) {
        const gft_vec2 end = quads_round(
            list, (gft_vec2){quad->corner.x + quad->across.x, quad->corner.y + quad->down.y});
        quad->corner = quads_round(list, quad->corner);
        quad->across.x = end.x - quad->corner.x;
        quad->down.y = end.y - quad->corner.y;
    }
    quad->thickness = list->is_pixel_art ? HARD_EDGES : quad->thickness;
}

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
