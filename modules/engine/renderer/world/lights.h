// The frame's lighting: the sky, the sun, and the other lights.
#ifndef RENDERER_LIGHTS_H
#define RENDERER_LIGHTS_H

#include "../state.h"

// Three texels, as content/shaders/lighting.glsl reads them.
typedef struct light_data {
    gft_vec3 place;        // or the direction toward a directional light
    float inverse_range_2; // zero for a directional light
    gft_vec3 color;        // times its intensity
    float count;           // in the first of a list, which is no light: how many follow
    gft_vec4
        cone; // dotted with the direction toward the light, plus w, it is 1 inside and 0 outside
} light_data;

typedef struct lamp {
    light_data data;
    gft_vec3 center; // these two: a sphere around all that it reaches
    float radius;    // zero for a directional light
} lamp;

typedef struct lighting {
    gft_sky sky;
    gft_vec3 toward_sun;
    gft_vec3 sun_color;    // times its intensity; zero if there is no sun
    float shadow_range;    // zero if it casts none
    GFT_ARRAY(lamp) lamps; // all lights but the sun
    bool has_spots;
    bool is_lent; // the world has no light
} lighting;

// False if memory ran out, so that some lights are missing.
bool lights_gather(lighting *out);
// Puts the sun that is lent to a world with no light where it suits this view.
void lights_lend_sun(lighting *light, const gft_view *from);

#endif
