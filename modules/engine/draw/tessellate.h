// Turns one command, sprite or text component into quads.
#ifndef DRAW_TESSELLATE_H
#define DRAW_TESSELLATE_H

#include "quads.h"

typedef struct tessellator {
    quad_list list;
    canvas_fit canvas;
    const float *view_projection;
    gft_image measured; // the last image whose size was asked for
    gft_vec2 image_size;
} tessellator;

void tessellate_command(tessellator *out, const draw_command *command,
                        const draw_command_buffer *buffer);
void tessellate_sprite(tessellator *out, const gft_sprite *sprite, const gft_affine *place);
void tessellate_text(tessellator *out, const gft_text *text, const gft_text_outline *outline,
                     const gft_affine *place);

#endif
