// What code imposes on a pose after the clips: morph weights, joints, look-at and two-bone IK.
#include "posing.h"

static gft_transform mix_transforms(const gft_transform *from, const gft_transform *to, float t) {
    return (gft_transform){gft_vec3_lerp(from->position, to->position, t),
                           gft_quat_slerp(from->rotation, gft_quat_normalize(to->rotation), t),
                           gft_vec3_lerp(from->scale, to->scale, t)};
}

GFT_NOINLINE static void report_no_target(const character *who, gft_name name) {
    const uint64_t key = gft_hash_add(gft_hash_add(who->model.key, 'm'), gft_name_key(name));
    if (!animation_is_new_mistake(key)) {
        return;
    }
    gft_spelling spelling = {.wanted = gft_name_text(name)};
    for (uint32_t i = 0; i < who->model.rig->weight_count; i++) {
        gft_names->consider(&spelling, gft_name_text(who->model.rig->weights[i].name));
    }
    animation_report(key, "%s has no morph target \"%s\"%s",
                     gft_resource->info(gft_handle_of(who->model.handle)).path, spelling.wanted,
                     gft_names->hint(&spelling));
}

static void set_morph(const character *who, const gft_named_value *morph, pose_group *pose) {
    const gft_rig *rig = who->model.rig;
    const uint32_t numbered = animation_index_in(morph->name, rig->weight_count);
    bool is_found = false;
    for (uint32_t i = 0; i < rig->weight_count; i++) {
        if (i == numbered || rig->weights[i].name.text == morph->name.text) {
            POSE_AT(pose, weight_slot(who->bones, i), ROW_POSITION) = morph->value;
            is_found = true;
        }
    }
    if (!is_found) {
        report_no_target(who, morph->name);
    }
}

void constrain_locally(const character *who, pose_group *pose) {
    const gft_animator *animator = who->animator;
    for (uint32_t i = 0; i < animator->morphs.count; i++) {
        set_morph(who, &animator->morphs.items[i], pose);
    }
    for (uint32_t i = 0; i < animator->joints.count; i++) {
        const gft_joint_pose *given = &animator->joints.items[i];
        const uint32_t node =
            given->space == GFT_JOINT_WORLD ? GFT_NO_INDEX : character_find_node(who, given->joint);
        if (node == GFT_NO_INDEX) {
            continue;
        }
        const gft_transform now = pose_get(pose, node);
        gft_transform to =
            given->space == GFT_JOINT_REST ? who->model.rig->nodes[node].transform : now;
        const uint32_t parent = who->bones->parents[node];
        const float unit = parent == GFT_NO_INDEX ? 1 : largest_part(rest_scale(who, parent));
        const gft_vec3 shift = gft_vec3_scale(given->transform.position, 1 / unit);
        to.position = gft_vec3_add(to.position, gft_quat_rotate(to.rotation, shift));
        to.rotation = gft_quat_mul(to.rotation, given->transform.rotation);
        to.scale = gft_vec3_mul(to.scale, given->transform.scale);
        to = mix_transforms(&now, &to, gft_clamp(given->weight, 0, 1));
        pose_set(pose, node, &to);
    }
}

// A pose that is being constrained.
typedef struct solver {
    const character *who;
    gft_affine *places;
    gft_affine to_model; // from the world
    bool is_drawn;
} solver;

// Drawing follows the interpolated places, which the simulation must not.
static gft_affine place_of(gft_entity entity, bool is_drawn) {
    const gft_world_transform *world = is_drawn ? gft_read(entity, gft_world_transform) : NULL;
    return world ? world->matrix : gft_world_matrix(entity);
}

// False if the target has gone.
static bool find_point(const solver *work, gft_entity target, gft_vec3 position, gft_vec3 *point) {
    if (!gft_is_null(target) && !gft_ecs->alive(target)) {
        return false;
    }
    const gft_affine place =
        gft_is_null(target) ? gft_affine_identity() : place_of(target, work->is_drawn);
    *point = gft_affine_point(&work->to_model, gft_affine_point(&place, position));
    return isfinite(point->x + point->y + point->z);
}

static gft_vec3 position_of(const solver *work, uint32_t node) {
    return gft_affine_position(&work->places[node]);
}

static void move_subtree(const solver *work, uint32_t node, const gft_affine *change) {
    for (uint32_t i = node; i < work->who->model.rig->nodes[node].end; i++) {
        work->places[i] = gft_affine_mul(change, &work->places[i]);
    }
}

static void turn_subtree(const solver *work, uint32_t node, gft_quat turn) {
    const gft_vec3 pivot = position_of(work, node);
    const gft_affine change = gft_affine_make(gft_vec3_sub(pivot, gft_quat_rotate(turn, pivot)),
                                              turn, (gft_vec3){1, 1, 1});
    move_subtree(work, node, &change);
}

static void place_joint(const solver *work, const gft_joint_pose *given) {
    const uint32_t node = character_find_node(work->who, given->joint);
    if (node == GFT_NO_INDEX) {
        return;
    }
    gft_affine before = without_rest_scale(work->who, node, &work->places[node]);
    gft_affine after = gft_transform_matrix(&given->transform);
    after = gft_affine_mul(&work->to_model, &after);
    const gft_transform from = gft_transform_of(&before), to = gft_transform_of(&after);
    const gft_transform mixed = mix_transforms(&from, &to, gft_clamp(given->weight, 0, 1));
    after = gft_transform_matrix(&mixed);
    if (gft_affine_invert(&before, &before)) {
        const gft_affine change = gft_affine_mul(&after, &before);
        move_subtree(work, node, &change);
    }
}

static void aim(const solver *work, const gft_aim *given) {
    const uint32_t node = character_find_node(work->who, given->joint);
    gft_vec3 point;
    gft_affine to_joint;
    if (node == GFT_NO_INDEX || !find_point(work, given->target, given->position, &point) ||
        !gft_affine_invert(&to_joint, &work->who->bones->places[node])) {
        return;
    }
    const gft_vec3 facing = gft_affine_direction(
        &work->places[node],
        gft_affine_direction(&to_joint, from_upright(work->who->bones, given->forward)));
    const gft_quat whole = gft_quat_between(facing, gft_vec3_sub(point, position_of(work, node)));
    const float angle = 2 * gft_acos(whole.w), limit = gft_radians(gft_max(given->limit, 0));
    const float part = gft_clamp(given->weight, 0, 1) * (angle > limit ? limit / angle : 1);
    turn_subtree(work, node, gft_quat_slerp(gft_quat_identity(), whole, part));
}

// A joint of a limb above `below`: the named one, or else its parent.
static uint32_t find_above(const character *who, gft_name name, uint32_t below) {
    if (below == GFT_NO_INDEX) {
        return below;
    }
    const uint32_t node = name.text ? character_find_node(who, name) : who->bones->parents[below];
    if (node != GFT_NO_INDEX ? node < below && below < who->model.rig->nodes[node].end
                             : name.text != NULL) {
        return node;
    }
    animation_report(gft_hash_add(who->model.key, gft_hash_add(below, gft_name_key(name))),
                     "the IK of %s needs two joints, one above the other, above its end at \"%s\"",
                     gft_entity_title(who->entity).text,
                     gft_name_text(who->model.rig->nodes[below].name));
    return GFT_NO_INDEX;
}

static gft_vec3 across(gft_vec3 v, gft_vec3 axis) {
    return gft_vec3_sub(v, gft_vec3_scale(axis, gft_vec3_dot(v, axis)));
}

// Where the middle joint must be: on the circle that the two bones' lengths allow, on the side of
// the bend. A limb that is straight has no side, and bends forward.
static gft_vec3 find_middle(gft_vec3 upper, gft_vec3 middle, gft_vec3 end, gft_vec3 goal,
                            const gft_ik *given) {
    const gft_vec3 bone = gft_vec3_sub(middle, upper), span = gft_vec3_sub(end, upper);
    const gft_vec3 toward = gft_vec3_sub(goal, upper), axis = gft_vec3_normalize(toward);
    const float a = gft_vec3_length(bone), b = gft_vec3_length(gft_vec3_sub(end, middle));
    const float distance =
        gft_clamp(gft_vec3_length(toward), gft_max(gft_abs(a - b), 1e-9f), a + b);
    const float along = (a * a - b * b + distance * distance) / (2 * distance);
    gft_vec3 side = across(gft_quat_rotate(gft_quat_between(span, toward), bone), axis);
    if (gft_vec3_length(side) < 1e-3f * a) {
        side = across(gft_abs(axis.z) < 0.9f ? (gft_vec3){0, 0, 1} : GFT_UP, axis);
    }
    const gft_vec3 pole = across(given->pole, axis);
    if (gft_vec3_length(pole) > 0) {
        const gft_quat swivel = gft_quat_slerp(gft_quat_identity(), gft_quat_between(side, pole),
                                               gft_clamp(given->weight, 0, 1));
        side = across(gft_quat_rotate(swivel, side), axis);
    }
    const float aside = gft_sqrt(gft_max(a * a - along * along, 0));
    return gft_vec3_add(upper, gft_vec3_add(gft_vec3_scale(axis, along),
                                            gft_vec3_scale(gft_vec3_normalize(side), aside)));
}

// The turn about the first bone that brings the limb's bend into its new plane. Without it, the
// knee would hinge sideways.
static gft_quat find_roll(gft_vec3 upper, gft_vec3 middle, gft_vec3 end, gft_vec3 goal) {
    const gft_vec3 axis = gft_vec3_normalize(gft_vec3_sub(middle, upper));
    const gft_vec3 from = across(gft_vec3_sub(end, middle), axis);
    const gft_vec3 to = across(gft_vec3_sub(goal, middle), axis);
    const float least = 1e-3f * gft_vec3_length(gft_vec3_sub(end, middle));
    const float angle =
        gft_atan2(gft_vec3_dot(gft_vec3_cross(from, to), axis), gft_vec3_dot(from, to));
    return gft_quat_from_axis(
        axis, gft_vec3_length(from) > least && gft_vec3_length(to) > least ? angle : 0);
}

static void reach_for(const solver *work, const gft_ik *given) {
    const uint32_t end = character_find_node(work->who, given->joint);
    const uint32_t middle = find_above(work->who, given->middle, end);
    const uint32_t upper = find_above(work->who, given->upper, middle);
    gft_vec3 goal;
    if (upper == GFT_NO_INDEX || !(given->weight > 0) ||
        !find_point(work, given->target, given->position, &goal)) {
        return;
    }
    const gft_vec3 top = position_of(work, upper);
    goal = gft_vec3_lerp(position_of(work, end), goal, gft_min(given->weight, 1));
    gft_ik turned = *given;
    turned.pole = from_upright(work->who->bones, given->pole);
    const gft_vec3 bent =
        find_middle(top, position_of(work, middle), position_of(work, end), goal, &turned);
    const gft_quat swing =
        gft_quat_between(gft_vec3_sub(position_of(work, middle), top), gft_vec3_sub(bent, top));
    turn_subtree(work, upper, swing);
    const gft_quat roll = find_roll(top, bent, position_of(work, end), goal);
    turn_subtree(work, upper, roll);
    const gft_quat hinge =
        gft_quat_between(gft_vec3_sub(position_of(work, end), bent), gft_vec3_sub(goal, bent));
    turn_subtree(work, middle, hinge);
    if (given->keep_rotation) {
        turn_subtree(work, end, gft_quat_inverse(gft_quat_mul(hinge, gft_quat_mul(roll, swing))));
    }
}

bool constrain_in_model(const character *who, bool is_drawn, gft_affine *places) {
    const gft_animator *animator = who->animator;
    bool has_any = animator->look_at.count || animator->ik.count;
    for (uint32_t i = 0; i < animator->joints.count; i++) {
        has_any |= animator->joints.items[i].space == GFT_JOINT_WORLD;
    }
    if (!has_any) {
        return false;
    }
    solver work = {who, places, place_of(who->entity, is_drawn), is_drawn};
    if (!gft_affine_invert(&work.to_model, &work.to_model)) {
        return false;
    }
    for (uint32_t i = 0; i < animator->joints.count; i++) {
        if (animator->joints.items[i].space == GFT_JOINT_WORLD) {
            place_joint(&work, &animator->joints.items[i]);
        }
    }
    for (uint32_t i = 0; i < animator->look_at.count; i++) {
        aim(&work, &animator->look_at.items[i]);
    }
    for (uint32_t i = 0; i < animator->ik.count; i++) {
        reach_for(&work, &animator->ik.items[i]);
    }
    return true;
}
