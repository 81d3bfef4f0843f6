// What a gft_physics_2d does to shapes: they all lie in the plane Z = 0, and weigh by their areas.
#include "../state.h"

static bool is_usable(const gft_physics_2d *world) {
    return gft_vec2_length(world->gravity) <= 1e9f && world->metre >= 1e-3f && world->metre <= 1e6f;
}

bool collision_follow_plane(void) {
    collision_index *index = collision->index;
    const gft_query query = gft_ecs->query(&(gft_term)GFT_TERM(READ, gft_physics_2d), 1);
    const gft_physics_2d *world = NULL;
    gft_entity holder = {0};
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        for (uint32_t row = 0; row < block.count; row++) {
            if (!world || block.entities[row].index < holder.index) {
                world = gft_column(&block, gft_physics_2d, 0) + row;
                holder = block.entities[row];
            }
        }
    }
    const bool was_2d = index->is_2d, is_broken = world && !is_usable(world);
    if (is_broken && !index->is_2d_reported) {
        gft_log_error("the physics_2d of %s acts with its defaults: give it a gravity of at most a "
                      "billion, and a metre from 0.001 to a million",
                      gft_entity_title(holder).text);
    }
    index->is_2d_reported = is_broken;
    index->is_2d = world != NULL;
    index->physics_2d = world && !is_broken ? *world : gft_defaults(gft_physics_2d);
    return was_2d != index->is_2d;
}

const gft_physics_2d *collision_physics_2d(void) {
    return collision->index->is_2d ? &collision->index->physics_2d : NULL;
}

gft_volume collision_flatten_volume(gft_volume volume) {
    if (collision->index->is_2d) {
        volume.center.z = 0;
        if (!volume.geometry && !volume_is_round(&volume)) {
            volume.half[2] = gft_min(volume.half[0], volume.half[1]);
        }
    }
    return volume;
}

// A disc, or two halves of one with a rectangle between them.
static gft_moments round_area(const gft_volume *volume) {
    const float r = volume->radius, h = volume->half[1];
    const float disc = GFT_PI * r * r, middle = 4 * r * h;
    const float about_z =
        disc * (r * r / 2 + h * h + 8 * h * r / (3 * GFT_PI)) + middle * (r * r + h * h) / 3;
    return (gft_moments){disc + middle,
                         {{about_z / 2, 0, 0}, {0, about_z / 2, 0}, {0, 0, about_z}}};
}

gft_moments collision_moments(const gft_volume *volume) {
    const gft_physics_2d *world = collision_physics_2d();
    if (!world) {
        return volume_moments(volume);
    }
    const bool is_round = volume_is_round(volume);
    gft_moments moments = is_round ? round_area(volume) : volume_moments(volume);
    const float depth = is_round ? 1 : gft_box_size(volume_bounds(volume)).z;
    const float factor = depth > 0 ? 1 / (depth * world->metre * world->metre) : 0;
    moments.volume *= factor;
    for (size_t i = 0; i < GFT_COUNT(moments.inertia); i++) {
        moments.inertia[i] = gft_vec3_scale(moments.inertia[i], factor);
    }
    return moments;
}
