// Where each plane lies in the picture.
#ifndef DRAW_CANVAS_H
#define DRAW_CANVAS_H

#include "state.h"

// A point of the plane is at `origin + point * scale` in the picture.
typedef struct plane_fit {
    gft_vec2 origin;
    float scale;
    gft_rect visible; // in the picture
} plane_fit;

typedef struct canvas_fit {
    plane_fit planes[GFT_PLANE_WINDOW + 1];
    gft_color background, bars;
    draw_view view;
    gft_vec2 size;   // of the fixed plane, in its units
    gft_vec2 origin; // of the canvas plane, on the fixed one
    gft_vec2 scroll; // of the view's centre, from where it is with no camera and no scroll
    bool is_pixel_art;
    bool has_coarse_picture; // in which the layers below `sharp_from` are drawn
    int sharp_from;
} canvas_fit;

// Where a coordinate is rounded to whole pixels, this is added first. What a camera follows tends
// to stand on a half exactly, where the least error would make it flicker.
static inline float canvas_rounding(const canvas_fit *canvas) {
    return canvas->view.exists ? 0.5f + 1.0f / 32 : 0.5f;
}

canvas_fit canvas_fit_to(gft_vec2 picture);
// The same planes, in the coarse picture of pixel art.
canvas_fit canvas_coarsened(const canvas_fit *canvas);
// The canvas plane as this layer has it.
plane_fit canvas_layer_plane(const canvas_fit *canvas, const gft_canvas_layer *layer);
// In pixel art, what to add to a moving entity's place in the picture. It and the view are each
// rounded to the grid, and while both move that would make it hop to and fro on the screen.
gft_vec2 canvas_nudge(const canvas_fit *canvas);
// A number that names no plane counts as the canvas.
const plane_fit *canvas_plane(const canvas_fit *canvas, gft_plane plane);

gft_vec2 canvas_size(gft_plane plane);
gft_vec2 canvas_convert(gft_vec2 point, gft_plane from, gft_plane to);

static inline gft_vec2 plane_place(const plane_fit *plane, gft_vec2 point) {
    return gft_vec2_add(plane->origin, gft_vec2_scale(point, plane->scale));
}

#endif
