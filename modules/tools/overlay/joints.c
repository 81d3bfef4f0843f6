// Draws each joint's anchor, its axis, and how far its limits let it travel.
#include "wires.h"

#define JOINT_COLOR gft_color_hex(0xffffff)
#define LIMIT_COLOR gft_color_hex(0xff8c30)

// A joint in world space.
typedef struct placed_joint {
    const gft_joint *joint;
    gft_affine other; // the other entity's transform
    gft_vec3 anchor;
    gft_vec3 axis;  // of length 1
    gft_vec3 spoke; // of length 1, square to the axis, and turning with the body
    bool is_limited;
} placed_joint;

// A direction of length 1 that is square to this one.
static gft_vec3 across(gft_vec3 direction) {
    return gft_quat_rotate(gft_quat_between(GFT_UP, direction), GFT_RIGHT);
}

// The spoke stands for the present angle, within the sector that the limits allow.
static void draw_turning(wires *out, const placed_joint *at) {
    const gft_joint *joint = at->joint;
    const gft_vec3 x = gft_vec3_scale(at->spoke, out->unit), y = gft_vec3_cross(at->axis, x);
    wires_line(out, at->anchor, gft_vec3_add_scaled(at->anchor, x, 1.25f));
    if (!at->is_limited) {
        wires_arc(out, at->anchor, x, y, 0, GFT_TAU);
        return;
    }
    const float ends[] = {gft_radians(joint->limits.x - joint->travel),
                          gft_radians(joint->limits.y - joint->travel)};
    out->color = LIMIT_COLOR;
    wires_arc(out, at->anchor, x, y, ends[0], ends[1]);
    for (size_t i = 0; i < GFT_COUNT(ends); i++) {
        wires_line(out, at->anchor,
                   gft_vec3_add_scaled(gft_vec3_add_scaled(at->anchor, x, gft_cos(ends[i])), y,
                                       gft_sin(ends[i])));
    }
}

// It is about where the axis was when the two were joined.
static void draw_cone(wires *out, const placed_joint *at) {
    const gft_joint *joint = at->joint;
    const gft_vec3 middle = gft_vec3_normalize(
        gft_affine_direction(&at->other, gft_quat_rotate(joint->state.rotation, joint->axis)));
    const float angle = gft_radians(joint->cone);
    const gft_vec3 center = gft_vec3_add_scaled(at->anchor, middle, out->unit * gft_cos(angle));
    const gft_vec3 x = gft_vec3_scale(across(middle), out->unit * gft_sin(angle));
    const gft_vec3 y = gft_vec3_cross(middle, x);
    out->color = LIMIT_COLOR;
    wires_arc(out, center, x, y, 0, GFT_TAU);
    for (int side = 0; side < 4; side++) {
        wires_line(out, at->anchor,
                   gft_vec3_add_scaled(center, side < 2 ? x : y, side % 2 ? 1 : -1));
    }
}

// The stretch of a line that the anchor may be on.
static void draw_range(wires *out, const placed_joint *at, gft_vec3 direction) {
    const gft_joint *joint = at->joint;
    const gft_vec3 low =
        gft_vec3_add_scaled(at->anchor, direction, joint->limits.x - joint->travel);
    const gft_vec3 high =
        gft_vec3_add_scaled(at->anchor, direction, joint->limits.y - joint->travel);
    if (at->is_limited) {
        out->color = LIMIT_COLOR;
        wires_line(out, low, high);
        wires_cross(out, low);
        wires_cross(out, high);
    }
}

static void draw_distance(wires *out, const placed_joint *at) {
    const gft_vec3 end = gft_affine_point(&at->other, at->joint->other_anchor);
    wires_cross(out, end);
    wires_line(out, end, at->anchor);
    draw_range(out, at, gft_vec3_normalize(gft_vec3_sub(at->anchor, end)));
}

static void draw_joint(wires *out, const gft_joint *joint, const gft_affine *place) {
    const gft_world_transform *other = gft_read(joint->other, gft_world_transform);
    const gft_vec3 axis = gft_vec3_normalize(gft_affine_direction(place, joint->axis));
    const gft_vec3 side = gft_affine_direction(place, across(joint->axis));
    const placed_joint at = {
        .joint = joint,
        .other = other ? other->matrix : gft_defaults(gft_world_transform).matrix,
        .anchor = gft_affine_point(place, joint->anchor),
        .axis = axis,
        .spoke = gft_vec3_normalize(gft_vec3_add_scaled(side, axis, -gft_vec3_dot(side, axis))),
        .is_limited = joint->limits.x != 0 || joint->limits.y != 0};
    out->color = JOINT_COLOR;
    wires_cross(out, at.anchor);
    wires_line(out, gft_affine_position(place), at.anchor);
    if (joint->kind == GFT_JOINT_DISTANCE) {
        draw_distance(out, &at);
    } else if (joint->kind != GFT_JOINT_FIXED) {
        wires_line(out, gft_vec3_add_scaled(at.anchor, axis, -out->unit),
                   gft_vec3_add_scaled(at.anchor, axis, out->unit));
    }
    if (joint->kind == GFT_JOINT_SLIDER) {
        draw_range(out, &at, axis);
    }
    if (joint->kind == GFT_JOINT_HINGE || (joint->kind == GFT_JOINT_BALL && at.is_limited)) {
        draw_turning(out, &at);
    }
    if (joint->kind == GFT_JOINT_BALL && joint->cone > 0 && joint->state.joined) {
        draw_cone(out, &at);
    }
}

void overlay_draw_joints(wires *out) {
    const gft_term terms[] = {GFT_TERM(READ, gft_joint), GFT_TERM(READ, gft_world_transform)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        const gft_joint *joints = gft_column(&block, gft_joint, 0);
        const gft_world_transform *places = gft_column(&block, gft_world_transform, 1);
        for (uint32_t i = 0; i < block.count; i++) {
            draw_joint(out, &joints[i], &places[i].matrix);
        }
    }
}
