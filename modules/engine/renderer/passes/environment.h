// Image-based lighting: prefilters the sky's image into a cube map, with a level for each
// roughness.
#ifndef RENDERER_ENVIRONMENT_H
#define RENDERER_ENVIRONMENT_H

#include "../gpu/bindings.h"

// Binds the cube to UNIT_ENVIRONMENT, making it first if the image has changed. False if there is
// no image, or it has yet to arrive.
bool environment_prepare(gft_image image);
// Binds the image itself to UNIT_BASE_COLOR, for the backdrop.
void environment_bind_image(bindings *bound, gft_image image);
uint64_t environment_bytes(void);
void environment_free(void);

#endif
