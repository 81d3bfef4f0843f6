// The separation of boxes and spheres, which needs none of their corners.
#include "geometry.h"

#include <float.h>

static float sign_of(float value) {
    return value < 0 ? -1 : 1;
}

static bool is_out_of_plane(const gft_volume *a, const gft_volume *b, gft_vec3 axis) {
    return volumes_share_plane(a, b) && is_along_z(axis);
}

// How far a box reaches from its centre along a direction of length 1.
static float extent(const gft_volume *box, gft_vec3 direction) {
    float sum = 0;
    for (int i = 0; i < 3; i++) {
        sum += box->half[i] * gft_abs(gft_vec3_dot(box->axes[i], direction));
    }
    return sum;
}

static separation sphere_out_of(const gft_volume *sphere, const gft_volume *other) {
    const bool is_sphere = other->shape == GFT_SHAPE_SPHERE;
    const gft_vec3 between = gft_vec3_sub(sphere->center, other->center);
    gft_vec3 outside = is_sphere ? between : gft_vec3_make(0, 0, 0), way_out = GFT_UP;
    float depth = is_sphere ? 0 : FLT_MAX;
    for (int i = 0; i < 3 && !is_sphere; i++) {
        const float at = gft_vec3_dot(between, other->axes[i]);
        const float room = other->half[i] - gft_abs(at);
        outside = gft_vec3_add_scaled(outside, other->axes[i], gft_max(-room, 0) * sign_of(at));
        if (room < depth && !is_out_of_plane(sphere, other, other->axes[i])) {
            way_out = gft_vec3_scale(other->axes[i], sign_of(at));
            depth = room;
        }
    }
    const float distance = gft_vec3_length(outside), radii = sphere->radius + other->radius;
    if (distance == 0) {
        return (separation){.normal = way_out, .gap = -(depth + radii)};
    }
    return (separation){.normal = gft_vec3_scale(outside, 1 / distance),
                        .gap = -(radii - distance)};
}

// The separating axis test: of the fifteen candidate axes, finds the one of least overlap.
static separation box_out_of_box(const gft_volume *a, const gft_volume *b) {
    const gft_vec3 between = gft_vec3_sub(a->center, b->center);
    separation best = {.normal = GFT_UP, .gap = -FLT_MAX};
    for (int i = 0; i < 15 && best.gap <= 0; i++) {
        gft_vec3 axis = i < 3   ? b->axes[i]
                        : i < 6 ? a->axes[i - 3]
                                : gft_vec3_cross(a->axes[i % 3], b->axes[i / 3 - 2]);
        if (gft_vec3_length_squared(axis) < 1e-6f || is_out_of_plane(a, b, axis)) {
            continue; // the first is from parallel edges
        }
        axis = i < 6 ? axis : gft_vec3_normalize(axis);
        const float apart = gft_vec3_dot(between, axis);
        const float gap = -(extent(a, axis) + extent(b, axis) - gft_abs(apart));
        if (!(gap <= best.gap)) {
            best = (separation){.normal = gft_vec3_scale(axis, sign_of(apart)), .gap = gap};
        }
    }
    return best;
}

separation primitives_separation(const gft_volume *a, const gft_volume *b) {
    if (a->shape == GFT_SHAPE_SPHERE) {
        return sphere_out_of(a, b);
    }
    if (b->shape == GFT_SHAPE_BOX) {
        return box_out_of_box(a, b);
    }
    const separation reverse = sphere_out_of(b, a);
    return (separation){.normal = gft_vec3_negate(reverse.normal), .gap = reverse.gap};
}
