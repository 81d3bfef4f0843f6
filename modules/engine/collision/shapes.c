// The geometry of boxes and spheres: their bounds, their overlaps, and rays.
#include "shapes.h"

#include <float.h>

static gft_vec3 along(gft_vec3 from, gft_vec3 direction, float distance) {
    return gft_vec3_add(from, gft_vec3_scale(direction, distance));
}

static float sign_of(float value) {
    return value < 0 ? -1 : 1;
}

collision_shape shape_sphere(gft_vec3 center, float radius) {
    return (collision_shape){.center = center, .radius = radius, .is_sphere = true};
}

collision_shape shape_of(const gft_collider *collider, const gft_transform *pose) {
    const gft_vec3 scale = pose->scale;
    const gft_vec3 center = gft_vec3_add(
        pose->position, gft_quat_rotate(pose->rotation, gft_vec3_mul(collider->offset, scale)));
    if (collider->shape == GFT_SHAPE_SPHERE) {
        const float largest =
            gft_max(gft_abs(scale.x), gft_max(gft_abs(scale.y), gft_abs(scale.z)));
        return shape_sphere(center, gft_abs(collider->radius) * largest);
    }
    const gft_vec3 size = gft_vec3_mul(collider->size, scale);
    const gft_quat turn = gft_quat_normalize(pose->rotation);
    return (collision_shape){
        .center = center,
        .axes = {gft_quat_rotate(turn, GFT_RIGHT), gft_quat_rotate(turn, GFT_UP),
                 gft_quat_rotate(turn, gft_vec3_make(0, 0, 1))},
        .half = {gft_abs(size.x) / 2, gft_abs(size.y) / 2, gft_abs(size.z) / 2}};
}

static bool is_along_z(gft_vec3 axis) {
    return axis.x == 0 && axis.y == 0;
}

// Two shapes that are both centred on Z = 0, as on a canvas, are separated within that plane,
// however thin they are along Z.
static bool is_out_of_plane(const collision_shape *a, const collision_shape *b, gft_vec3 axis) {
    return a->center.z == 0 && b->center.z == 0 && is_along_z(axis);
}

float shape_thinnest(const collision_shape *shape, gft_vec3 motion) {
    const float *half = shape->half;
    const bool is_flat = shape->center.z == 0 && motion.z == 0 && is_along_z(shape->axes[2]);
    return shape->radius + gft_min(half[0], is_flat ? half[1] : gft_min(half[1], half[2]));
}

// How far it reaches from its centre along a direction of length 1.
static float extent(const collision_shape *shape, gft_vec3 direction) {
    float sum = shape->radius;
    for (int i = 0; i < 3 && !shape->is_sphere; i++) {
        sum += shape->half[i] * gft_abs(gft_vec3_dot(shape->axes[i], direction));
    }
    return sum;
}

// Clamps as a space does, so that two boxes find each other from either side. NaN stays.
static gft_vec3 within_reach(gft_vec3 point) {
    const gft_vec3 low = {-1e18f, -1e18f, -1e18f}, high = {1e18f, 1e18f, 1e18f};
    return gft_vec3_min(high, gft_vec3_max(low, point));
}

gft_box shape_bounds(const collision_shape *shape) {
    const gft_vec3 half = {extent(shape, GFT_RIGHT), extent(shape, GFT_UP),
                           extent(shape, GFT_FORWARD)};
    return (gft_box){within_reach(gft_vec3_sub(shape->center, half)),
                     within_reach(gft_vec3_add(shape->center, half))};
}

bool shape_bounds_meet(gft_box a, gft_box b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
           a.min.z <= b.max.z && b.min.z <= a.max.z;
}

static collision_overlap sphere_out_of(const collision_shape *sphere,
                                       const collision_shape *other) {
    const gft_vec3 between = gft_vec3_sub(sphere->center, other->center);
    gft_vec3 outside = other->is_sphere ? between : gft_vec3_make(0, 0, 0);
    collision_overlap from_within = {GFT_UP, other->is_sphere ? 0 : FLT_MAX};
    for (int i = 0; i < 3 && !other->is_sphere; i++) {
        const float at = gft_vec3_dot(between, other->axes[i]);
        const float room = other->half[i] - gft_abs(at);
        outside = along(outside, other->axes[i], gft_max(-room, 0) * sign_of(at));
        if (room < from_within.depth && !is_out_of_plane(sphere, other, other->axes[i])) {
            from_within = (collision_overlap){gft_vec3_scale(other->axes[i], sign_of(at)), room};
        }
    }
    const float distance = gft_vec3_length(outside), radii = sphere->radius + other->radius;
    if (distance == 0) {
        return (collision_overlap){from_within.normal, from_within.depth + radii};
    }
    return (collision_overlap){gft_vec3_scale(outside, 1 / distance), radii - distance};
}

// The separating axis test: of the fifteen candidate axes, finds the one of least overlap.
static collision_overlap box_out_of_box(const collision_shape *a, const collision_shape *b) {
    const gft_vec3 between = gft_vec3_sub(a->center, b->center);
    collision_overlap least = {GFT_UP, FLT_MAX};
    for (int i = 0; i < 15 && least.depth >= 0; i++) {
        gft_vec3 axis = i < 3   ? b->axes[i]
                        : i < 6 ? a->axes[i - 3]
                                : gft_vec3_cross(a->axes[i % 3], b->axes[i / 3 - 2]);
        if (gft_vec3_dot(axis, axis) < 1e-6f || is_out_of_plane(a, b, axis)) {
            continue; // the first is from parallel edges
        }
        axis = i < 6 ? axis : gft_vec3_normalize(axis);
        const float apart = gft_vec3_dot(between, axis);
        const float depth = extent(a, axis) + extent(b, axis) - gft_abs(apart);
        if (!(depth >= least.depth)) {
            least = (collision_overlap){gft_vec3_scale(axis, sign_of(apart)), depth};
        }
    }
    return least;
}

collision_overlap shape_overlap(const collision_shape *a, const collision_shape *b) {
    if (a->is_sphere) {
        return sphere_out_of(a, b);
    }
    if (!b->is_sphere) {
        return box_out_of_box(a, b);
    }
    const collision_overlap reverse = sphere_out_of(b, a);
    return (collision_overlap){gft_vec3_scale(reverse.normal, -1), reverse.depth};
}

static bool ray_to_sphere(const collision_shape *sphere, const gft_ray *ray, gft_contact *contact) {
    const gft_vec3 to_center = gft_vec3_sub(sphere->center, ray->origin);
    const float speed = gft_vec3_dot(ray->direction, ray->direction);
    const float closest = gft_vec3_dot(to_center, ray->direction) / speed;
    const gft_vec3 miss = along(to_center, ray->direction, -closest);
    const float room = sphere->radius * sphere->radius - gft_vec3_dot(miss, miss);
    contact->distance = closest - gft_sqrt(gft_max(room, 0) / speed);
    contact->normal = gft_vec3_normalize(
        gft_vec3_sub(gft_vec3_scale(ray->direction, contact->distance), to_center));
    return room >= 0;
}

static bool ray_to_box(const collision_shape *box, const gft_ray *ray, gft_contact *contact) {
    const gft_vec3 to_center = gft_vec3_sub(box->center, ray->origin);
    float leaves = FLT_MAX;
    contact->distance = -FLT_MAX;
    for (int i = 0; i < 3; i++) {
        const float ahead = gft_vec3_dot(to_center, box->axes[i]);
        const float speed = gft_vec3_dot(ray->direction, box->axes[i]);
        if (speed == 0 && gft_abs(ahead) > box->half[i]) {
            return false;
        }
        if (speed != 0) {
            const float enters = (ahead - box->half[i] * sign_of(speed)) / speed;
            leaves = gft_min(leaves, (ahead + box->half[i] * sign_of(speed)) / speed);
            if (enters > contact->distance) {
                contact->distance = enters;
                contact->normal = gft_vec3_scale(box->axes[i], -sign_of(speed));
            }
        }
    }
    return contact->distance <= leaves;
}

bool shape_ray(const collision_shape *shape, const gft_ray *ray, gft_contact *contact) {
    const bool met = (shape->is_sphere ? ray_to_sphere : ray_to_box)(shape, ray, contact);
    contact->point = along(ray->origin, ray->direction, contact->distance);
    return met && contact->distance >= 0 && contact->distance <= ray->reach;
}
