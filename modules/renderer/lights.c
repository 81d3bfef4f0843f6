// The frame's lighting: finds the sky and the lights, and picks the sun.
#include "lights.h"

#include <graft/scene.h>

// The brightest becomes the sun. Returns the one that is not, which may be black.
static grid_light choose_sun(lighting *out, const gft_light *light, grid_light offered) {
    if (!(gft_vec3_length(offered.color) > gft_vec3_length(out->sun_color))) {
        return offered;
    }
    const grid_light former = {.place = out->toward_sun, .color = out->sun_color};
    out->toward_sun = offered.place;
    out->sun_color = offered.color;
    out->shadow_range = light->shadows ? gft_max(light->range, 0) : 0;
    return former;
}

// False if memory ran out.
static bool add_light(grid_lights *others, lighting *out, const gft_light *light,
                      const gft_affine *place) {
    const gft_vec3 color = {light->color.r, light->color.g, light->color.b};
    grid_light found = {gft_affine_position(place), gft_min(light->range, 1e9f),
                        gft_vec3_scale(color, light->intensity)};
    if (!isfinite(gft_vec3_length(found.place) + gft_vec3_length(found.color))) {
        return true;
    }
    if (light->kind == GFT_LIGHT_DIRECTIONAL) {
        found.place = gft_vec3_normalize(gft_affine_direction(place, (gft_vec3){0, 0, 1}));
        found.range = 0;
        found = choose_sun(out, light, found);
    } else if (found.range < 1e-9f) {
        return true;
    }
    return gft_vec3_length(found.color) == 0 || gft_array_push(others, found);
}

static gft_sky find_sky(void) {
    const gft_term term = GFT_TERM(READ, gft_sky);
    const gft_query query = gft_ecs->query(&term, 1);
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        if (block.count) {
            return *gft_column(&block, gft_sky, 0);
        }
    }
    return gft_defaults(gft_sky);
}

// It stands above the camera's left shoulder, so that whatever is looked at is lit.
static void lend_sun(const view *from, lighting *out) {
    const gft_vec3 aside =
        gft_vec3_add(gft_vec3_scale(from->right, -0.45f), gft_vec3_scale(from->up, 0.6f));
    out->toward_sun = gft_vec3_normalize(gft_vec3_sub(aside, gft_vec3_scale(from->forward, 0.8f)));
    out->sun_color = (gft_vec3){0.7f, 0.7f, 0.7f};
}

bool lights_gather(const view *from, lighting *out) {
    *out = (lighting){.sky = find_sky(), .toward_sun = GFT_UP};
    grid_lights others = {.allocator = gft_memory->frame()};
    const gft_term terms[] = {GFT_TERM(READ, gft_light), GFT_TERM(READ, gft_world_transform)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    uint32_t count = 0;
    for (gft_block block = {0}; gft_ecs->next(query, &block); count += block.count) {
        const gft_light *lights = gft_column(&block, gft_light, 0);
        const gft_world_transform *places = gft_column(&block, gft_world_transform, 1);
        for (uint32_t i = 0; i < block.count; i++) {
            if (!add_light(&others, out, &lights[i], &places[i].matrix)) {
                return false;
            }
        }
    }
    if (count == 0) {
        lend_sun(from, out);
    }
    // Lights out of sight count too, so that turning the camera compiles no shader.
    if (others.count == 0) {
        return true;
    }
    const grid_outcome outcome = light_grid_build(&others, from, &out->slices);
    out->binned = outcome != GRID_ABSENT;
    return outcome == GRID_COMPLETE;
}
