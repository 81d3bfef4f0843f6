// Places a collider's shape in the world, and measures it.
#include "geometry.h"

static const hull cube = {.point_count = 8,
                          .face_count = 6,
                          .edge_count = 12,
                          .points = (const gft_vec3[]){{-1, -1, -1},
                                                       {1, -1, -1},
                                                       {-1, 1, -1},
                                                       {1, 1, -1},
                                                       {-1, -1, 1},
                                                       {1, -1, 1},
                                                       {-1, 1, 1},
                                                       {1, 1, 1}},
                          .faces = (const hull_face[]){{{1, 0, 0}, 0, 4},
                                                       {{-1, 0, 0}, 4, 4},
                                                       {{0, 1, 0}, 8, 4},
                                                       {{0, -1, 0}, 12, 4},
                                                       {{0, 0, 1}, 16, 4},
                                                       {{0, 0, -1}, 20, 4}},
                          .edges = (const hull_edge[]){{{1, 3}, {0, 5}},
                                                       {{3, 7}, {0, 2}},
                                                       {{7, 5}, {0, 4}},
                                                       {{5, 1}, {0, 3}},
                                                       {{0, 4}, {1, 3}},
                                                       {{4, 6}, {1, 4}},
                                                       {{6, 2}, {1, 2}},
                                                       {{2, 0}, {1, 5}},
                                                       {{6, 7}, {2, 4}},
                                                       {{3, 2}, {2, 5}},
                                                       {{0, 1}, {3, 5}},
                                                       {{5, 4}, {3, 4}}},
                          .loops = (const uint8_t[]){1, 3, 7, 5, 0, 4, 6, 2, 2, 6, 7, 3,
                                                     0, 1, 5, 4, 4, 5, 7, 6, 0, 2, 3, 1}};

const hull *volume_hull(const gft_volume *volume) {
    return volume->geometry ? &volume->geometry->hull : &cube;
}

static gft_vec3 local_center(const gft_collider *collider, const gft_geometry *geometry) {
    return geometry ? gft_vec3_add(collider->offset, geometry->center) : collider->offset;
}

// `frame` has the centre, the axes, and the scale along each as its `half`.
static gft_volume fit(const gft_collider *collider, const gft_geometry *geometry,
                      gft_volume frame) {
    const gft_vec3 scale = {frame.half[0], frame.half[1], frame.half[2]};
    const float radius = gft_abs(collider->radius);
    if (geometry) {
        frame.shape = collider->shape;
        frame.geometry = geometry;
    } else if (collider->shape == GFT_SHAPE_SPHERE) {
        frame =
            gft_sphere_volume(frame.center, radius * gft_max(scale.x, gft_max(scale.y, scale.z)));
    } else if (collider->shape == GFT_SHAPE_CAPSULE) {
        frame.shape = GFT_SHAPE_CAPSULE;
        frame.radius = radius * gft_max(scale.x, scale.z);
        frame.half[0] = frame.half[2] = 0;
        frame.half[1] = gft_max(0, gft_abs(collider->size.y) * scale.y / 2 - frame.radius);
    } else {
        frame.half[0] = gft_abs(collider->size.x * scale.x) / 2;
        frame.half[1] = gft_abs(collider->size.y * scale.y) / 2;
        frame.half[2] = gft_abs(collider->size.z * scale.z) / 2;
    }
    return frame;
}

gft_volume volume_posed(const gft_collider *collider, const gft_geometry *geometry,
                        const gft_transform *pose) {
    const gft_vec3 scale = pose->scale;
    const gft_vec3 center = gft_vec3_add(
        pose->position,
        gft_quat_rotate(pose->rotation, gft_vec3_mul(local_center(collider, geometry), scale)));
    gft_volume frame =
        gft_box_volume(center, gft_vec3_scale(scale, 2), gft_quat_normalize(pose->rotation));
    const float signs[] = {scale.x, scale.y, scale.z};
    for (int i = 0; geometry && i < 3; i++) {
        frame.axes[i] = signs[i] < 0 ? gft_vec3_negate(frame.axes[i]) : frame.axes[i];
    }
    return fit(collider, geometry, frame);
}

static bool is_sheared(const gft_vec3 axes[3]) {
    return gft_abs(gft_vec3_dot(axes[0], axes[1])) + gft_abs(gft_vec3_dot(axes[1], axes[2])) +
               gft_abs(gft_vec3_dot(axes[2], axes[0])) >
           1e-4f;
}

gft_volume volume_mapped(const gft_collider *collider, const gft_geometry *geometry,
                         const gft_affine *matrix) {
    gft_volume frame =
        gft_sphere_volume(gft_affine_point(matrix, local_center(collider, geometry)), 0);
    frame.shape = GFT_SHAPE_BOX;
    for (int i = 0; i < 3; i++) {
        const gft_vec3 column = gft_affine_direction(matrix, frame.axes[i]);
        frame.half[i] = gft_vec3_length(column);
        frame.axes[i] = gft_vec3_normalize(column);
    }
    for (int i = 0; i < 3; i++) {
        if (frame.half[i] == 0) {
            frame.axes[i] = gft_vec3_cross(frame.axes[(i + 1) % 3], frame.axes[(i + 2) % 3]);
        }
    }
    gft_volume volume = fit(collider, geometry, frame);
    if (volume.shape == GFT_SHAPE_BOX && is_sheared(volume.axes) &&
        volume.half[0] * volume.half[1] * volume.half[2] > 0) {
        volume.shape = GFT_SHAPE_HULL;
    }
    return volume;
}

static gft_affine matrix_of(const gft_volume *volume) {
    const gft_vec3 x = gft_vec3_scale(volume->axes[0], volume->half[0]);
    const gft_vec3 y = gft_vec3_scale(volume->axes[1], volume->half[1]);
    const gft_vec3 z = gft_vec3_scale(volume->axes[2], volume->half[2]);
    const gft_vec3 at = volume->center;
    return (gft_affine){{{x.x, y.x, z.x, at.x}, {x.y, y.y, z.y, at.y}, {x.z, y.z, z.z, at.z}}};
}

gft_affine volume_inverse(const gft_volume *volume) {
    gft_affine matrix = matrix_of(volume);
    gft_affine_invert(&matrix, &matrix);
    return matrix;
}

bool volume_is_broken(const gft_volume *volume) {
    const gft_vec3 all =
        gft_vec3_add(volume_direction(volume, gft_vec3_make(1, 1, 1)), volume->center);
    if (!gft_vec3_is_finite(all) || !isfinite(volume->radius)) {
        return true;
    }
    if (!volume->geometry) {
        return false;
    }
    const gft_affine matrix = matrix_of(volume);
    return !(gft_abs(gft_affine_determinant(&matrix)) > 1e-30f);
}

// Clamps as a space does, so that two boxes find each other from either side. NaN stays.
static gft_vec3 within_reach(gft_vec3 point) {
    const gft_vec3 low = {-1e18f, -1e18f, -1e18f}, high = {1e18f, 1e18f, 1e18f};
    return gft_vec3_min(high, gft_vec3_max(low, point));
}

static gft_box geometry_bounds(const gft_volume *volume) {
    const gft_affine matrix = matrix_of(volume);
    const hull *corners = &volume->geometry->hull;
    if (volume->shape == GFT_SHAPE_MESH || corners->point_count > 16) {
        return gft_affine_box(&matrix, volume->geometry->bounds);
    }
    gft_box bounds = gft_box_empty();
    for (uint32_t i = 0; i < corners->point_count; i++) {
        bounds = gft_box_grow(bounds, gft_affine_point(&matrix, corners->points[i]));
    }
    return bounds;
}

gft_box volume_bounds(const gft_volume *volume) {
    gft_vec3 half = {volume->radius, volume->radius, volume->radius};
    for (int i = 0; i < 3; i++) {
        const gft_vec3 axis = volume->axes[i];
        half = gft_vec3_add_scaled(half,
                                   gft_vec3_make(gft_abs(axis.x), gft_abs(axis.y), gft_abs(axis.z)),
                                   volume->half[i]);
    }
    const gft_box bounds = volume->geometry ? geometry_bounds(volume)
                                            : (gft_box){gft_vec3_sub(volume->center, half),
                                                        gft_vec3_add(volume->center, half)};
    return (gft_box){within_reach(bounds.min), within_reach(bounds.max)};
}

gft_vec3 volume_half_size(const gft_volume *volume) {
    const gft_vec3 half = {volume->half[0], volume->half[1], volume->half[2]};
    if (volume->geometry) {
        return gft_vec3_mul(half, gft_vec3_scale(gft_box_size(volume->geometry->bounds), 0.5f));
    }
    return gft_vec3_add(half, gft_vec3_make(volume->radius, volume->radius, volume->radius));
}

float volume_thinnest(const gft_volume *volume, gft_vec3 motion) {
    const gft_vec3 half = volume_half_size(volume);
    const bool is_flat = volume->center.z == 0 && motion.z == 0 && is_along_z(volume->axes[2]);
    const float least = gft_min(half.x, is_flat ? half.y : gft_min(half.y, half.z));
    return volume->geometry ? least / 2 : least; // a hull fills only part of its box
}
