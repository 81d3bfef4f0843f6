// The frame's lighting: the sky, the sun, and the other lights.
#ifndef RENDERER_LIGHTS_H
#define RENDERER_LIGHTS_H

#include "../state.h"

// Three texels, as content/shaders/lighting.glsl reads them.
typedef struct light_data {
    gft_vec3 place;        // or the direction toward a directional light
    float inverse_range_2; // zero for a directional light
    gft_vec3 color;        // times its intensity
    float count;           // only in a list's first entry, a dummy: how many lights follow
    // dot(xyz, the direction toward the light) + w is 1 inside a spot's cone and 0 outside.
    gft_vec4 cone;
} light_data;

// Any light but the sun.
typedef struct lamp {
    light_data data;
    gft_vec3 center; // of a bounding sphere around all that it lights
    float radius;    // zero for a directional light
} lamp;

typedef struct lighting {
    gft_sky sky;
    gft_vec3 toward_sun;
    gft_vec3 sun_color;    // times its intensity; zero if there is no sun
    float shadow_range;    // zero if it casts none
    GFT_ARRAY(lamp) lamps; // all lights but the sun
    bool has_spots;
    bool uses_default_sun; // the world has no light
} lighting;

// False if memory ran out, so that some lights are missing.
bool lights_gather(lighting *out, const gft_bits *hidden);
// In a world with no light, aims the default sun to suit this view.
void lights_aim_default_sun(lighting *light, const gft_view *from);

#endif
