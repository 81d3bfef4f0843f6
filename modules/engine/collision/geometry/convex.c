// Works out the corners and planes of convex shapes.
#include "convex.h"

#include <float.h>

static const hull two_sided_triangle = {
    .point_count = 3,
    .face_count = 2,
    .edge_count = 3,
    .faces = (const hull_face[]){{.first = 0, .count = 3}, {.first = 3, .count = 3}},
    .edges = (const hull_edge[]){{{0, 1}, {0, 1}}, {{1, 2}, {0, 1}}, {{2, 0}, {0, 1}}},
    .loops = (const uint8_t[]){0, 1, 2, 2, 1, 0}};

static gft_vec4 plane_of(gft_vec3 normal, float distance) {
    return (gft_vec4){normal.x, normal.y, normal.z, distance};
}

static void place_box_planes(convex *c, const gft_volume *box) {
    for (size_t i = 0; i < 3; i++) {
        const float middle = gft_vec3_dot(box->axes[i], c->center);
        c->planes[2 * i] = plane_of(box->axes[i], box->half[i] + middle);
        c->planes[2 * i + 1] = plane_of(gft_vec3_negate(box->axes[i]), box->half[i] - middle);
    }
}

// A normal goes by the cofactors, so that it stays at right angles to its face.
static void place_hull_planes(convex *c, const gft_vec3 columns[3]) {
    const gft_vec3 x = gft_vec3_scale(gft_vec3_cross(columns[1], columns[2]), c->handedness);
    const gft_vec3 y = gft_vec3_scale(gft_vec3_cross(columns[2], columns[0]), c->handedness);
    const gft_vec3 z = gft_vec3_scale(gft_vec3_cross(columns[0], columns[1]), c->handedness);
    // With one scale for all axes and no shear, every normal comes out as long as the first.
    const float squared = gft_vec3_length_squared(x), inverse = 1 / gft_sqrt(squared);
    const bool is_even = gft_abs(gft_vec3_length_squared(y) - squared) +
                             gft_abs(gft_vec3_length_squared(z) - squared) +
                             gft_abs(gft_vec3_dot(x, y)) + gft_abs(gft_vec3_dot(y, z)) +
                             gft_abs(gft_vec3_dot(z, x)) <
                         2e-6f * squared;
    for (uint32_t i = 0; i < c->hull->face_count; i++) {
        const hull_face *face = &c->hull->faces[i];
        const gft_vec3 turned = gft_vec3_add_scaled(
            gft_vec3_add_scaled(gft_vec3_scale(x, face->normal.x), y, face->normal.y), z,
            face->normal.z);
        const gft_vec3 normal =
            is_even ? gft_vec3_scale(turned, inverse) : gft_vec3_normalize(turned);
        c->planes[i] =
            plane_of(normal, gft_vec3_dot(normal, c->points[c->hull->loops[face->first]]));
    }
}

void convex_of_volume(convex *c, const gft_volume *volume, gft_vec3 origin) {
    const gft_vec3 center = c->center = gft_vec3_sub(volume->center, origin);
    const gft_vec3 columns[] = {gft_vec3_scale(volume->axes[0], volume->half[0]),
                                gft_vec3_scale(volume->axes[1], volume->half[1]),
                                gft_vec3_scale(volume->axes[2], volume->half[2])};
    c->radius = volume->radius;
    c->handedness =
        gft_vec3_dot(volume->axes[0], gft_vec3_cross(volume->axes[1], volume->axes[2])) < 0 ? -1
                                                                                            : 1;
    if (volume_is_round(volume)) {
        c->hull = NULL;
        c->count = volume->half[1] > 0 ? 2 : 1;
        c->points[0] = gft_vec3_sub(center, columns[1]);
        c->points[1] = gft_vec3_add(center, columns[1]);
        return;
    }
    const hull *h = c->hull = volume_hull(volume);
    c->count = h->point_count;
    for (uint32_t i = 0; i < h->point_count; i++) {
        const gft_vec3 p = h->points[i];
        c->points[i] = gft_vec3_add_scaled(
            gft_vec3_add_scaled(gft_vec3_add_scaled(center, columns[0], p.x), columns[1], p.y),
            columns[2], p.z);
    }
    if (volume->shape == GFT_SHAPE_BOX) {
        place_box_planes(c, volume);
    } else {
        place_hull_planes(c, columns);
    }
}

void convex_of_triangle(convex *c, const triangle *t, gft_vec3 origin) {
    for (uint32_t i = 0; i < 3; i++) {
        c->points[i] = gft_vec3_sub(t->corners[i], origin);
    }
    const float distance = gft_vec3_dot(t->normal, c->points[0]);
    c->hull = &two_sided_triangle;
    c->center = gft_vec3_scale(gft_vec3_add(c->points[0], gft_vec3_add(c->points[1], c->points[2])),
                               1.0f / 3);
    c->radius = 0;
    c->handedness = distance > 0 ? -1 : 1;
    c->count = 3;
    c->planes[distance > 0] = plane_of(t->normal, distance);
    c->planes[!(distance > 0)] = plane_of(gft_vec3_negate(t->normal), -distance);
}

void convex_move(convex *c, gft_vec3 motion) {
    c->center = gft_vec3_add(c->center, motion);
    for (uint32_t i = 0; i < (c->hull ? c->count : 2); i++) {
        c->points[i] = gft_vec3_add(c->points[i], motion);
    }
    for (uint32_t i = 0; c->hull && i < c->hull->face_count; i++) {
        c->planes[i].w += gft_vec3_dot(convex_normal(c, i), motion);
    }
}

uint32_t convex_support(const convex *c, gft_vec3 direction) {
    uint32_t best = 0;
    float most = -FLT_MAX;
    for (uint32_t i = 0; i < c->count; i++) {
        const float height = gft_vec3_dot(c->points[i], direction);
        best = height > most ? i : best;
        most = gft_max(height, most);
    }
    return best;
}

uint32_t convex_face_towards(const convex *c, gft_vec3 direction) {
    uint32_t best = 0;
    float most = -FLT_MAX;
    for (uint32_t i = 0; i < c->hull->face_count; i++) {
        const float facing = gft_vec3_dot(convex_normal(c, i), direction);
        best = facing > most ? i : best;
        most = gft_max(facing, most);
    }
    return best;
}

float convex_gap_to_plane(const convex *c, gft_vec3 normal, gft_vec3 point) {
    return gft_vec3_dot(
               normal, gft_vec3_sub(c->points[convex_support(c, gft_vec3_negate(normal))], point)) -
           c->radius;
}

nearest_points segments_nearest(gft_vec3 a, gft_vec3 a_end, gft_vec3 b, gft_vec3 b_end) {
    const gft_vec3 u = gft_vec3_sub(a_end, a), v = gft_vec3_sub(b_end, b),
                   between = gft_vec3_sub(b, a);
    const float uu = gft_vec3_length_squared(u), vv = gft_vec3_length_squared(v),
                uv = gft_vec3_dot(u, v);
    const float along_u = gft_vec3_dot(between, u), along_v = gft_vec3_dot(between, v);
    const float skew = uu * vv - uv * uv;
    // From the nearest points of the two lines, each is clamped in turn.
    const float s =
        skew > 1e-6f * uu * vv ? gft_clamp((along_u * vv - along_v * uv) / skew, 0, 1) : 0.5f;
    const float t = vv > 0 ? gft_clamp((s * uv - along_v) / vv, 0, 1) : 0;
    const float settled = uu > 0 ? gft_clamp((t * uv + along_u) / uu, 0, 1) : 0;
    return (nearest_points){gft_vec3_add_scaled(a, u, settled), gft_vec3_add_scaled(b, v, t)};
}
