// Bins lights into cells of the view, so that a pixel is lit only by those that come near it.
#ifndef RENDERER_LIGHT_GRID_H
#define RENDERER_LIGHT_GRID_H

#include "lights.h"

typedef struct light_grid {
    uint32_t features; // that its readers need; none if it could not be made
    float start;       // `(depth - start) * scale` runs from 0 to 1 through the slices
    float scale;
    bool complete; // false if memory ran out
} light_grid;

// Binds what the shaders read.
light_grid light_grid_build(const lighting *light, const gft_view *from);
void light_grid_free(void);

#endif
