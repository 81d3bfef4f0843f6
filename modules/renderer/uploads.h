// The GPU's copies of models and images: made at first use, and again when the resource changes.
// Each frame sends only so many bytes, so a large one takes several.
#ifndef RENDERER_UPLOADS_H
#define RENDERER_UPLOADS_H

#include "state.h"

// Valid until the next call; NULL if memory ran out. It has no layout until it has first arrived.
const renderer_mesh *uploads_mesh(gft_model model, uint32_t mesh);
// Likewise: a texture of sRGB colours, which is 0 until then.
const uint32_t *uploads_texture(gft_image image);
// Binds the mesh with the coordinates that the texture goes by.
void uploads_bind_mesh(const renderer_mesh *mesh, const gft_texture *texture);
// False if memory ran out.
bool uploads_bind_sampler(GLuint unit, const gft_texture *texture);

// Ends the frame, and retires the copies of resources that have gone.
void uploads_sweep(void);
void uploads_free(void);

#endif
