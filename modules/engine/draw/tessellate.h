// Turns one call, sprite or text component into quads.
#ifndef DRAW_PAINTERS_H
#define DRAW_PAINTERS_H

#include "quads.h"

typedef struct easel {
    quad_list list;
    canvas_fit canvas;
    const float *view_projection;
    gft_image measured; // the last image whose size was asked for
    gft_vec2 image_size;
} easel;

void paint_call(easel *on, const draw_command *command, const draw_sheet *sheet);
void paint_sprite(easel *on, const gft_sprite *sprite, const gft_affine *place);
void paint_text(easel *on, const gft_text *text, const gft_affine *place);

#endif
