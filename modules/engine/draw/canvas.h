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
} canvas_fit;

canvas_fit canvas_fit_to(gft_vec2 picture);
// A number that names no plane counts as the canvas.
const plane_fit *canvas_plane(const canvas_fit *canvas, gft_plane plane);

gft_vec2 canvas_size(gft_plane plane);
gft_vec2 canvas_convert(gft_vec2 point, gft_plane from, gft_plane to);

static inline gft_vec2 plane_place(const plane_fit *plane, gft_vec2 point) {
    return gft_vec2_add(plane->origin, gft_vec2_scale(point, plane->scale));
}

#endif
