// Bins lights into cells of the view, so that a pixel is lit only by those that come near it.
#ifndef RENDERER_LIGHT_GRID_H
#define RENDERER_LIGHT_GRID_H

#include "../world/lights.h"

// A fragment shader reads the grid through this many samplers.
enum { GRID_SAMPLERS = 2 };

typedef struct light_grid {
    uint32_t features; // the FEATURE_ bits that shaders need; none on failure
    float start;       // `(depth - start) * scale` runs from 0 to 1 through the slices
    float scale;
    bool complete;              // false if memory ran out
    const lamp *const *visible; // the lights in sight, until the frame ends
    uint32_t count;
    bool has_block; // they are bound as the uniform block of FEATURE_UNBINNED
} light_grid;

// Builds the grid for a view, and binds the textures or the block that the shaders read.
light_grid light_grid_build(const lighting *light, const gft_view *from);
// For a program that may have no samplers left for the grid: binds the lights as a uniform block,
// and returns true, so that it can use FEATURE_UNBINNED. False if the grid is to be used after all,
// because the block is too small and the driver has the samplers.
bool light_grid_spare_samplers(light_grid *grid);
void light_grid_free(void);

#endif
