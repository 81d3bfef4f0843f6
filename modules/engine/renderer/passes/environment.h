// Turns a sky's image into the light that it gives: a cube map, blurred for each roughness.
#ifndef RENDERER_PANORAMA_H
#define RENDERER_PANORAMA_H

#include "../gpu/bindings.h"

// Binds the cube to UNIT_ENVIRONMENT, making it first if the image has changed. False if there is
// no image, or it has yet to arrive.
bool panorama_prepare(gft_image image);
// Binds the image itself to UNIT_BASE_COLOR, for the backdrop.
void panorama_bind_image(bindings *bound, gft_image image);
uint64_t panorama_bytes(void);
void panorama_free(void);

#endif
