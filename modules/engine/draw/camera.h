// Moves the 2D cameras, and finds what the one in use shows.
#ifndef DRAW_CAMERA_H
#define DRAW_CAMERA_H

#include "state.h"

// NULL if the world has no canvas of a usable size.
const gft_canvas *camera_canvas(void);
// `size` is that of the fixed plane. Within a fixed step, it is the view as of the last step's end.
draw_view camera_view(gft_vec2 size);
void camera_attach(void);

#endif
