// The frame's lighting: finds the sky and the lights, and picks the sun.
#include "lights.h"

// Keeps the brighter of `offered` and the current sun as the sun. Returns the other, which may be
// black.
static light_data choose_sun(lighting *out, const gft_light *light, light_data offered) {
    if (!(gft_vec3_length(offered.color) > gft_vec3_length(out->sun_color))) {
        return offered;
    }
    const light_data former = {
        .place = out->toward_sun, .color = out->sun_color, .cone = offered.cone};
    out->toward_sun = offered.place;
    out->sun_color = offered.color;
    out->shadow_range = light->shadows ? gft_clamp(light->range, 0, 1e9f) : 0;
    return former;
}

static void narrow_to_cone(lamp *spot, const gft_light *light, gft_vec3 backward) {
    const float angle = gft_radians(gft_clamp(light->outer_cone, 0, 180));
    const float outer = gft_cos(angle);
    const float inner = gft_cos(gft_clamp(gft_radians(light->inner_cone), 0, angle));
    const float scale = 1 / gft_max(inner - outer, 1e-3f);
    const gft_vec3 axis = gft_vec3_scale(backward, scale);
    spot->data.cone = (gft_vec4){axis.x, axis.y, axis.z, -outer * scale};
    // The smallest sphere passes through the tip of a narrow cone, and around the rim of a wide
    // one.
    const float range = spot->radius;
    const bool narrow = angle < GFT_PI / 4;
    const float along = narrow ? range / (2 * outer) : range * gft_max(outer, 0);
    spot->center = gft_vec3_sub(spot->center, gft_vec3_scale(backward, along));
    spot->radius = narrow ? along : outer > 0 ? range * gft_sin(angle) : range;
}

// False if memory ran out.
static bool add_light(lighting *out, const gft_light *light, const gft_affine *place) {
    const gft_vec3 color = {light->color.r, light->color.g, light->color.b};
    const gft_vec3 position = gft_affine_position(place);
    const float range = gft_min(light->range, 1e9f);
    lamp found = {.data = {.place = position,
                           .inverse_range_2 = 1 / (range * range),
                           .color = gft_vec3_scale(color, light->intensity),
                           .cone = {0, 0, 0, 1}},
                  .center = position,
                  .radius = range};
    if (!isfinite(gft_vec3_dot(position, position) +
                  gft_vec3_dot(found.data.color, found.data.color)) ||
        (light->kind != GFT_LIGHT_DIRECTIONAL && range < 1e-9f)) {
        return true;
    }
    if (light->kind != GFT_LIGHT_POINT) {
        const gft_vec3 backward =
            gft_vec3_normalize(gft_affine_direction(place, (gft_vec3){0, 0, 1}));
        if (light->kind == GFT_LIGHT_DIRECTIONAL) {
            found.data.place = backward;
            found.data.inverse_range_2 = found.radius = 0;
            found.data = choose_sun(out, light, found.data);
        } else {
            narrow_to_cone(&found, light, backward);
            out->has_spots = true;
        }
    }
    return gft_vec3_dot(found.data.color, found.data.color) == 0 ||
           gft_array_push(&out->lamps, found);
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

// The default sun is above the camera's left shoulder, so that whatever the camera sees is lit.
void lights_aim_default_sun(lighting *light, const gft_view *from) {
    if (light->uses_default_sun) {
        const gft_vec4 toward = gft_view_plane(from, -0.45f, 0.6f, -0.8f, 0);
        light->toward_sun = gft_vec3_normalize((gft_vec3){toward.x, toward.y, toward.z});
        light->sun_color = (gft_vec3){0.7f, 0.7f, 0.7f};
    }
}

bool lights_gather(lighting *out, const gft_bits *hidden) {
    *out =
        (lighting){.sky = find_sky(), .toward_sun = GFT_UP, .lamps.allocator = gft_memory->frame()};
    const gft_term terms[] = {GFT_TERM(READ, gft_light), GFT_TERM(READ, gft_world_transform)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    uint32_t count = 0;
    for (gft_block block = {0}; gft_ecs->next(query, &block); count += block.count) {
        const gft_light *lights = gft_column(&block, gft_light, 0);
        const gft_world_transform *places = gft_column(&block, gft_world_transform, 1);
        for (uint32_t i = 0; i < block.count; i++) {
            if (!gft_bits_has(hidden, block.entities[i].index) &&
                !add_light(out, &lights[i], &places[i].matrix)) {
                return false;
            }
        }
    }
    out->uses_default_sun = count == 0 && gft_is_null(out->sky.image);
    return true;
}
