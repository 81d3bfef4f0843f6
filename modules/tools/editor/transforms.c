// Moves, turns and scales the selected entities, by setting the parts of their transforms that
// change.
#include "state.h"

// Products of matrices leave noise below this, which is not written.
#define NOISE 1e-4f

static bool is_top(gft_entity entity) {
    return gft_read(entity, gft_transform) && !selection_covers(gft_scene->parent(entity));
}

void transforms_begin(void) {
    editor->drag.entities.count = 0;
    editor->drag.bounds = selection_bounds();
    for (uint32_t i = 0; i < editor->selection.count; i++) {
        const gft_entity entity = editor->selection.items[i].entity;
        const gft_transform *start = is_top(entity) ? gft_read(entity, gft_transform) : NULL;
        if (start &&
            !gft_array_push(&editor->drag.entities,
                            (editor_dragged){entity, *start, *start,
                                             gft_world_matrix(gft_scene->parent(entity))})) {
            panel_notice(true, "out of memory");
        }
    }
}

// Scaling is always along the entity's own axes, since a transform has no shear.
bool transforms_find_pivot(const projection *seen, gft_vec3 *pivot, gft_vec3 axes[3]) {
    gft_box places = gft_box_empty();
    gft_quat rotation = gft_quat_identity();
    for (uint32_t i = 0; i < editor->selection.count; i++) {
        if (is_top(editor->selection.items[i].entity)) {
            const gft_transform pose = gft_world_pose(editor->selection.items[i].entity);
            places = gft_box_grow(places, pose.position);
            rotation = editor->is_local || editor->tool == EDITOR_SCALE ? pose.rotation : rotation;
        }
    }
    *pivot = gft_box_center(places);
    for (int axis = 0; axis < 3; axis++) {
        axes[axis] = gft_quat_rotate(rotation, editor_axis(axis));
    }
    gft_vec2 pixel;
    return !gft_box_is_empty(places) && projection_to_pixel(seen, *pivot, &pixel);
}

static bool write_if_changed(request *made, const char *key, const gft_type *type,
                             const void *before, const void *after) {
    const bool differs = !gft_types->equal(type, before, after);
    if (differs && made) {
        gft_json->write(made->json, key, type, after);
    }
    return differs;
}

// With no request, it only says whether there is anything to write.
static bool write_changes(request *made, const gft_transform *before, const gft_transform *after) {
    bool differs = write_if_changed(made, "position", gft_type_of(gft_vec3), &before->position,
                                    &after->position);
    differs |= write_if_changed(made, "rotation", gft_type_of(gft_quat), &before->rotation,
                                &after->rotation);
    return write_if_changed(made, "scale", gft_type_of(gft_vec3), &before->scale, &after->scale) ||
           differs;
}

static void set_transform(editor_dragged *dragged, gft_transform wanted) {
    request made;
    if (write_changes(NULL, &dragged->last, &wanted)) {
        request_open(&made, "set");
        request_entity(&made, "entity", dragged->entity);
        request_component(&made, gft_type_of(gft_transform)->name);
        write_changes(&made, &dragged->last, &wanted);
        request_send(&made, 2);
        dragged->last = wanted;
    }
}

static float tidy(float value, float former) {
    return gft_abs(value - former) < NOISE ? former : snap_to(value, 10 * NOISE);
}

// The entity's position for a place in the world.
static gft_vec3 position_for(const editor_dragged *dragged, gft_vec3 place) {
    const gft_vec3 former = dragged->start.position;
    gft_affine inverse;
    const gft_vec3 local =
        gft_affine_invert(&inverse, &dragged->parent) ? gft_affine_point(&inverse, place) : former;
    return gft_vec3_make(tidy(local.x, former.x), tidy(local.y, former.y), tidy(local.z, former.z));
}

static gft_vec3 start_of(const editor_dragged *dragged) {
    return gft_affine_point(&dragged->parent, dragged->start.position);
}

static void move_one(editor_dragged *dragged, gft_vec3 shift) {
    gft_transform wanted = dragged->start;
    wanted.position = position_for(dragged, gft_vec3_add(start_of(dragged), shift));
    set_transform(dragged, wanted);
}

void transforms_move(gft_vec3 shift) {
    for (uint32_t i = 0; i < editor->drag.entities.count; i++) {
        move_one(&editor->drag.entities.items[i], shift);
    }
}

void transforms_turn(gft_vec3 axis, float radians) {
    const gft_quat turn = gft_quat_from_axis(axis, radians);
    for (uint32_t i = 0; i < editor->drag.entities.count; i++) {
        editor_dragged *dragged = &editor->drag.entities.items[i];
        gft_transform wanted = dragged->start, parent;
        gft_affine_split(&dragged->parent, &parent.position, &parent.rotation, &parent.scale);
        const gft_quat own_turn =
            gft_quat_from_axis(gft_quat_rotate(gft_quat_inverse(parent.rotation), axis), radians);
        const gft_vec3 arm =
            gft_quat_rotate(turn, gft_vec3_sub(start_of(dragged), editor->drag.pivot));
        wanted.rotation = radians == 0
                              ? wanted.rotation
                              : gft_quat_normalize(gft_quat_mul(own_turn, wanted.rotation));
        wanted.position = position_for(dragged, gft_vec3_add(editor->drag.pivot, arm));
        set_transform(dragged, wanted);
    }
}

void transforms_scale(gft_vec3 factors) {
    const float each[] = {factors.x, factors.y, factors.z};
    for (uint32_t i = 0; i < editor->drag.entities.count; i++) {
        editor_dragged *dragged = &editor->drag.entities.items[i];
        gft_transform wanted = dragged->start;
        const gft_vec3 former = wanted.scale,
                       arm = gft_vec3_sub(start_of(dragged), editor->drag.pivot);
        gft_vec3 place = start_of(dragged);
        for (int axis = 0; axis < 3; axis++) {
            place =
                gft_vec3_add_scaled(place, editor->drag.axes[axis],
                                    gft_vec3_dot(arm, editor->drag.axes[axis]) * (each[axis] - 1));
        }
        wanted.scale = gft_vec3_make(tidy(former.x * factors.x, former.x),
                                     tidy(former.y * factors.y, former.y),
                                     tidy(former.z * factors.z, former.z));
        wanted.position = position_for(dragged, place);
        set_transform(dragged, wanted);
    }
}

void transforms_cancel(void) {
    for (uint32_t i = 0; i < editor->drag.entities.count; i++) {
        set_transform(&editor->drag.entities.items[i], editor->drag.entities.items[i].start);
    }
}

// One that is above nothing comes down to a height of 0.
void transforms_drop(void) {
    const projection seen = projection_now();
    transforms_begin();
    gft_inspect->join_edits();
    for (uint32_t i = 0; !seen.is_flat && i < editor->drag.entities.count; i++) {
        editor_dragged *dragged = &editor->drag.entities.items[i];
        const gft_box bounds = selection_bounds_of(dragged->entity);
        gft_entity hit;
        const gft_vec3 below = selection_find_surface(
            &seen, (gft_ray){gft_box_center(bounds), {0, -1, 0}, 1e6f}, true, &hit);
        move_one(dragged, gft_vec3_make(0, (gft_is_null(hit) ? 0 : below.y) - bounds.min.y, 0));
    }
}
