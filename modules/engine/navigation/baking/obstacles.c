// Follows obstacles: one that moves is steered round, and one at rest is carved out of the mesh.
#include "baking.h"

enum { SETTLING_STEPS = GFT_STEPS_PER_SECOND / 4 };
// How far an obstacle may stray from its footprint and still be at rest, in metres.
#define TOLERANCE 0.05f

// The entity after `at` among `root` and its descendants, or null.
static gft_entity next_within(gft_entity root, gft_entity at) {
    gft_entity next = gft_scene->next_child(at, (gft_entity){0});
    for (; gft_is_null(next) && !gft_same(at, root); at = gft_scene->parent(at)) {
        next = gft_scene->next_child(gft_scene->parent(at), at);
    }
    return next;
}

// That of a box's axes which is nearest to level, as seen from above.
static gft_vec2 axis_of(const gft_volume *volume) {
    if (volume->shape != GFT_SHAPE_BOX) {
        return (gft_vec2){1, 0};
    }
    const gft_vec2 axis = from_above(volume->axes[gft_abs(volume->axes[0].y) < 0.7f ? 0 : 2]);
    const float length = gft_vec2_length(axis);
    return length > 0.1f ? gft_vec2_scale(axis, 1 / length) : (gft_vec2){1, 0};
}

// Into the space whose X is along `axis`.
static gft_vec3 turned(gft_vec3 v, gft_vec2 axis) {
    return (gft_vec3){v.x * axis.x + v.z * axis.y, v.y, v.z * axis.x - v.x * axis.y};
}

// The collider's bounds in the space whose X is along `axis`.
static gft_box turned_bounds(const gft_placed_collider *collider, gft_vec2 axis) {
    const gft_volume box =
        collider->volume.shape == GFT_SHAPE_BOX
            ? collider->volume
            : gft_box_volume(gft_box_center(collider->bounds), gft_box_size(collider->bounds),
                             gft_quat_identity());
    gft_vec3 half = {0};
    for (int i = 0; i < 3; i++) {
        const gft_vec3 side = turned(gft_vec3_scale(box.axes[i], box.half[i]), axis);
        half = gft_vec3_add(half, (gft_vec3){gft_abs(side.x), gft_abs(side.y), gft_abs(side.z)});
    }
    const gft_vec3 center = turned(box.center, axis);
    return (gft_box){gft_vec3_sub(center, half), gft_vec3_add(center, half)};
}

static bool is_placed(const gft_footprint *box) {
    return gft_abs(gft_vec2_length(box->axis) - 1) < 0.01f && point_is_sound(box->center) &&
           point_is_sound(box->half);
}

// All zero if there is no collider.
static gft_footprint measure(gft_entity root) {
    gft_box all = gft_box_empty();
    gft_vec2 axis = {0};
    for (gft_entity at = root; !gft_is_null(at); at = next_within(root, at)) {
        const gft_placed_collider *collider = collider_of(at);
        if (collider) {
            axis = gft_box_is_empty(all) ? axis_of(&collider->volume) : axis;
            all = gft_box_union(all, turned_bounds(collider, axis));
        }
    }
    const gft_footprint box = {turned(gft_box_center(all), (gft_vec2){axis.x, -axis.y}),
                               gft_vec3_scale(gft_box_size(all), 0.5f), axis};
    return is_placed(&box) ? box : (gft_footprint){0};
}

static bool has_strayed(const gft_footprint *before, const gft_footprint *now) {
    const float swing = gft_vec2_length(gft_vec2_sub(now->axis, before->axis)) *
                        gft_vec2_length(from_above(now->half));
    return gft_vec3_length(gft_vec3_sub(now->center, before->center)) +
               gft_vec3_length(gft_vec3_sub(now->half, before->half)) + swing >
           TOLERANCE;
}

static bool is_carved(const gft_obstacle *obstacle) {
    return obstacle->carve && !obstacle->settling && is_placed(&obstacle->footprint);
}

// A new obstacle is taken to be at rest, so that a level's doors are shut from its first step.
static void follow(gft_entity entity, gft_obstacle *obstacle) {
    const gft_footprint now = measure(entity);
    if (!is_placed(&now) || !is_placed(&obstacle->footprint)) {
        *obstacle = (gft_obstacle){obstacle->carve, now, now.center, 0};
    } else if (has_strayed(&obstacle->footprint, &now)) {
        obstacle->footprint = now;
        obstacle->settling = SETTLING_STEPS;
    } else {
        obstacle->settling -= obstacle->settling > 0;
    }
    const navigation_mover mover = {
        entity, now,
        gft_vec2_scale(from_above(gft_vec3_sub(now.center, obstacle->center)),
                       GFT_STEPS_PER_SECOND)};
    obstacle->center = now.center;
    if (is_placed(&now) && !is_carved(obstacle) && !gft_array_push(&navigation->movers, mover)) {
        gft_log_error("agents overlook the obstacle %s: out of memory",
                      gft_entity_title(entity).text);
    }
}

void obstacles_step(void) {
    navigation->movers.count = 0;
    for (gft_block block = {0}; gft_ecs->next(navigation->obstacles, &block);) {
        for (uint32_t i = 0; i < block.count; i++) {
            follow(block.entities[i], gft_get(block.entities[i], gft_obstacle));
        }
    }
}

void obstacles_carve(level *l) {
    if (!l) {
        return;
    }
    gft_error error = {"out of memory"};
    bool ok = true;
    navigation->carved.count = 0;
    for (gft_block block = {0}; gft_ecs->next(navigation->obstacles, &block);) {
        const gft_obstacle *obstacles = gft_column(&block, gft_obstacle, 0);
        for (uint32_t i = 0; ok && i < block.count; i++) {
            ok = !is_carved(&obstacles[i]) ||
                 gft_array_push(&navigation->carved, obstacles[i].footprint);
        }
    }
    if (!ok || !level_carve(l, navigation->carved.items, navigation->carved.count, &error)) {
        gft_log_error("cannot carve the obstacles out of the mesh: %s", error.message);
    }
}
