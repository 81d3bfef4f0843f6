// Turns one command or text component into quads.
#ifndef DRAW_TESSELLATE_H
#define DRAW_TESSELLATE_H

#include "quads.h"

typedef struct tessellator {
    quad_list list;
    canvas_fit canvas; // as the current layer has it
    gft_vec2 nudge;    // see canvas_nudge
    const float *view_projection;
    gft_image measured; // the last image that was asked for
    const gft_image_data *image;
} tessellator;

// NULL for a null image.
static inline const gft_image_data *tessellate_image_data(tessellator *out, gft_image image) {
    if (!gft_same(image, out->measured)) {
        out->measured = image;
        out->image = gft_is_null(image) ? NULL : gft_image_get(image);
    }
    return out->image;
}

static inline transform_2d place_on_plane(const plane_fit *plane, const gft_affine *place) {
    const gft_vec4 x = place->rows[0], y = place->rows[1];
    return (transform_2d){plane_place(plane, (gft_vec2){x.w, y.w}),
                          gft_vec2_scale((gft_vec2){x.x, y.x}, plane->scale),
                          gft_vec2_scale((gft_vec2){x.y, y.y}, plane->scale)};
}

// From an entity's space to the picture. It also sets the clip.
transform_2d tessellate_place(tessellator *out, gft_entity entity, gft_plane plane,
                              const gft_affine *place);
void tessellate_command(tessellator *out, const draw_command *command,
                        const draw_command_buffer *buffer);
void tessellate_text(tessellator *out, gft_entity entity, const gft_text *text,
                     const gft_text_outline *outline, const gft_affine *place);

#endif
