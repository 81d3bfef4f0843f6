// The frame's lighting: the sky, the sun, and the other lights binned by where they show.
#ifndef RENDERER_LIGHTS_H
#define RENDERER_LIGHTS_H

#include "light_grid.h"

typedef struct lighting {
    gft_sky sky;
    gft_vec3 toward_sun;
    gft_vec3 sun_color; // times its intensity; zero if there is no sun
    float shadow_range; // zero if it casts none
    bool binned;        // the world has other lights, which are bound to UNIT_LIGHTS
    light_slices slices;
} lighting;

// False if memory ran out, so that some lights are missing.
bool lights_gather(const view *from, lighting *out);

#endif
