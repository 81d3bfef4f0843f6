// Bins lights into cells of the view, so that a pixel is lit only by those that come near it.
#ifndef RENDERER_LIGHT_GRID_H
#define RENDERER_LIGHT_GRID_H

#include "view.h"

typedef struct grid_light {
    gft_vec3 place; // or the direction toward a directional light
    float range;    // zero for a directional light
    gft_vec3 color; // times its intensity, and not black
} grid_light;

typedef GFT_ARRAY(grid_light) grid_lights;

// `(depth - start) * scale` runs from 0 to 1 through the grid's slices.
typedef struct light_slices {
    float start;
    float scale;
} light_slices;

typedef enum grid_outcome { GRID_COMPLETE, GRID_PARTIAL, GRID_ABSENT } grid_outcome;

// Binds the grid to UNIT_LIGHTS. It falls short only if memory or room in the grid runs out.
grid_outcome light_grid_build(const grid_lights *lights, const view *from, light_slices *slices);
void light_grid_free(void);

#endif
