// A body's mass and inertia, from its colliders as they are. Nothing is kept from step to step, so
// nothing can be out of date.
#include "../step.h"

bool each_part(gft_collider_table colliders, gft_entity body_entity, part_fn visit, void *context) {
    uint32_t few[32];
    const uint32_t count = gft_shapes->parts(body_entity, few, GFT_COUNT(few));
    uint32_t *indices = count > GFT_COUNT(few) ? gft_new(physics->heap, uint32_t, count) : few;
    if (!indices) {
        return false;
    }
    if (indices != few) {
        gft_shapes->parts(body_entity, indices, count);
    }
    for (uint32_t i = 0; i < count; i++) {
        visit(&colliders.items[indices[i]], context);
    }
    if (indices != few) {
        gft_delete(physics->heap, indices, count);
    }
    return true;
}

// Adds the inertia of a point of this mass at `lever`.
static void add_point(gft_vec3 inertia[3], gft_vec3 lever, float mass) {
    const gft_vec3 weighted = gft_vec3_scale(lever, mass);
    const float whole = gft_vec3_dot(weighted, lever);
    inertia[0] =
        gft_vec3_add_scaled(gft_vec3_add(inertia[0], (gft_vec3){whole, 0, 0}), weighted, -lever.x);
    inertia[1] =
        gft_vec3_add_scaled(gft_vec3_add(inertia[1], (gft_vec3){0, whole, 0}), weighted, -lever.y);
    inertia[2] =
        gft_vec3_add_scaled(gft_vec3_add(inertia[2], (gft_vec3){0, 0, whole}), weighted, -lever.z);
}

void mass_add(mass_sum *sum, const gft_placed_collider *collider) {
    if (collider->trigger || gft_is_null(collider->entity)) {
        return;
    }
    const gft_moments moments = gft_shapes->moments(&collider->volume);
    const float density = gft_max(collider->surface.density, 1e-6f),
                mass = moments.volume * density;
    for (uint32_t i = 0; i < 3; i++) {
        sum->total.inertia[i] =
            gft_vec3_add_scaled(sum->total.inertia[i], moments.inertia[i], density);
    }
    sum->total.mass += mass;
    if (sum->count++ == 0) {
        sum->origin = collider->volume.center;
        return;
    }
    const gft_vec3 lever = gft_vec3_sub(collider->volume.center, sum->origin);
    add_point(sum->total.inertia, lever, mass);
    sum->total.center = gft_vec3_add_scaled(sum->total.center, lever, mass);
}

gft_mass mass_finish(const mass_sum *sum, float mass, gft_vec3 position) {
    gft_mass result = sum->total;
    if (sum->count == 0) {
        result = (gft_mass){
            .mass = 1, .center = position, .inertia = {{0.1f, 0, 0}, {0, 0.1f, 0}, {0, 0, 0.1f}}};
    } else if (sum->count == 1 || !(result.mass > 0)) {
        result.center = sum->origin;
    } else {
        const gft_vec3 lever = gft_vec3_scale(result.center, 1 / result.mass);
        add_point(result.inertia, lever, -result.mass);
        result.center = gft_vec3_add(sum->origin, lever);
    }
    if (mass > 0 && result.mass > 0) {
        for (uint32_t i = 0; i < 3; i++) {
            result.inertia[i] = gft_vec3_scale(result.inertia[i], mass / result.mass);
        }
        result.mass = mass;
    }
    return result;
}

// The tensor is scaled to about 1 first, or its determinant could leave a float's range.
compliance mass_compliance(const gft_mass *mass, const gft_body *component) {
    const gft_vec3 moves = axes_left_free(component->lock_position),
                   turns = axes_left_free(component->lock_rotation);
    const float scale = 1 / (mass->inertia[0].x + mass->inertia[1].y + mass->inertia[2].z);
    gft_vec3 x = gft_vec3_mul(mass->inertia[0], gft_vec3_scale(turns, turns.x * scale));
    gft_vec3 y = gft_vec3_mul(mass->inertia[1], gft_vec3_scale(turns, turns.y * scale));
    gft_vec3 z = gft_vec3_mul(mass->inertia[2], gft_vec3_scale(turns, turns.z * scale));
    // A needle has next to no inertia about its length, which rounding could make less than none.
    x.x += 1 - turns.x + 2e-6f;
    y.y += 1 - turns.y + 2e-6f;
    z.z += 1 - turns.z + 2e-6f;
    const gft_vec3 first = gft_vec3_cross(y, z);
    const float factor = scale / gft_vec3_dot(x, first);
    return (compliance){
        gft_vec3_scale(moves, 1 / mass->mass),
        {{gft_vec3_mul(first, gft_vec3_scale(turns, turns.x * factor)),
          gft_vec3_mul(gft_vec3_cross(z, x), gft_vec3_scale(turns, turns.y * factor)),
          gft_vec3_mul(gft_vec3_cross(x, y), gft_vec3_scale(turns, turns.z * factor))}}};
}
