// The GPU's copies of models and images: made at first use, and again when the resource changes.
#ifndef RENDERER_UPLOADS_H
#define RENDERER_UPLOADS_H

#include "state.h"

// Valid until the next call; NULL if memory ran out.
const renderer_mesh *uploads_mesh(gft_model model, uint32_t mesh);
// Binds the image as sRGB colours, with the texture's sampling. False if memory ran out.
bool uploads_bind_texture(GLuint unit, gft_image image, const gft_texture *texture);

// Frees the copies of resources that have gone.
void uploads_sweep(void);
void uploads_free(void);

#endif
