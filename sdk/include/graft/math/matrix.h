// Affine transforms: 3 by 4 matrices that place one space within another.
#ifndef GRAFT_MATH_MATRIX_H
#define GRAFT_MATH_MATRIX_H

#include <graft/math/quat.h>

// An affine transform as a 3 by 4 matrix. Each row yields one coordinate: its x, y and z multiply
// the point's, and its w is the translation.
typedef struct gft_affine {
    gft_vec4 rows[3];
} gft_affine;
GFT_LEAF(gft_affine, GFT_KIND_VECTOR, NULL);

// The transform that changes nothing.
static inline gft_affine gft_affine_identity(void) {
    return GFT_VALUE(gft_affine, {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}});
}

// Whether the matrix changes nothing at all.
static inline bool gft_affine_is_identity(const gft_affine *m) {
    const gft_affine identity = gft_affine_identity();
    bool same = true;
    for (int i = 0; i < 3; i++) {
        const gft_vec4 a = m->rows[i], b = identity.rows[i];
        same = same && a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
    }
    return same;
}

// The transform that scales, then rotates by the unit quaternion `q`, then moves to `position`.
static inline gft_affine gft_affine_make(gft_vec3 position, gft_quat q, gft_vec3 scale) {
    const float xx = q.x * q.x, yy = q.y * q.y, zz = q.z * q.z;
    const float xy = q.x * q.y, xz = q.x * q.z, yz = q.y * q.z;
    const float wx = q.w * q.x, wy = q.w * q.y, wz = q.w * q.z;
    gft_affine m;
    m.rows[0] = GFT_VALUE(gft_vec4, (1 - 2 * (yy + zz)) * scale.x, 2 * (xy - wz) * scale.y,
                          2 * (xz + wy) * scale.z, position.x);
    m.rows[1] = GFT_VALUE(gft_vec4, 2 * (xy + wz) * scale.x, (1 - 2 * (xx + zz)) * scale.y,
                          2 * (yz - wx) * scale.z, position.y);
    m.rows[2] = GFT_VALUE(gft_vec4, 2 * (xz - wy) * scale.x, 2 * (yz + wx) * scale.y,
                          (1 - 2 * (xx + yy)) * scale.z, position.z);
    return m;
}

// The transform `b` followed by `a`.
static inline gft_affine gft_affine_mul(const gft_affine *a, const gft_affine *b) {
    const gft_vec4 *in = b->rows;
    gft_affine m;
    for (int i = 0; i < 3; i++) {
        const gft_vec4 r = a->rows[i];
        m.rows[i].x = r.x * in[0].x + r.y * in[1].x + r.z * in[2].x;
        m.rows[i].y = r.x * in[0].y + r.y * in[1].y + r.z * in[2].y;
        m.rows[i].z = r.x * in[0].z + r.y * in[1].z + r.z * in[2].z;
        m.rows[i].w = r.x * in[0].w + r.y * in[1].w + r.z * in[2].w + r.w;
    }
    return m;
}

// Row 0, 1 or 2 of the matrix, without its translation.
static inline gft_vec3 gft_affine_row(const gft_affine *m, int row) {
    return gft_vec3_make(m->rows[row].x, m->rows[row].y, m->rows[row].z);
}

// The translation: where the transform takes the origin.
static inline gft_vec3 gft_affine_position(const gft_affine *m) {
    return gft_vec3_make(m->rows[0].w, m->rows[1].w, m->rows[2].w);
}

// Transforms a direction: scales and rotates it, without the translation.
static inline gft_vec3 gft_affine_direction(const gft_affine *m, gft_vec3 v) {
    return gft_vec3_make(gft_vec3_dot(gft_affine_row(m, 0), v),
                         gft_vec3_dot(gft_affine_row(m, 1), v),
                         gft_vec3_dot(gft_affine_row(m, 2), v));
}

// Transforms a point, translation included.
static inline gft_vec3 gft_affine_point(const gft_affine *m, gft_vec3 point) {
    return gft_vec3_add(gft_affine_direction(m, point), gft_affine_position(m));
}

// The factor by which the transform scales volumes: negative if it mirrors, and zero if it
// flattens.
static inline float gft_affine_determinant(const gft_affine *m) {
    return gft_vec3_dot(gft_affine_row(m, 0),
                        gft_vec3_cross(gft_affine_row(m, 1), gft_affine_row(m, 2)));
}

// Writes the inverse to `out`, which may be `m`. False, with `out` unchanged, if the determinant is
// zero.
static inline bool gft_affine_invert(gft_affine *out, const gft_affine *m) {
    const float determinant = gft_affine_determinant(m);
    if (determinant == 0) {
        return false;
    }
    gft_vec3 c[3];
    for (int i = 0; i < 3; i++) {
        c[i] = gft_vec3_cross(gft_affine_row(m, (i + 1) % 3), gft_affine_row(m, (i + 2) % 3));
        c[i] = gft_vec3_scale(c[i], 1 / determinant);
    }
    gft_affine inverse = {
        {{c[0].x, c[1].x, c[2].x, 0}, {c[0].y, c[1].y, c[2].y, 0}, {c[0].z, c[1].z, c[2].z, 0}}};
    const gft_vec3 back = gft_affine_direction(&inverse, gft_affine_position(m));
    inverse.rows[0].w = -back.x;
    inverse.rows[1].w = -back.y;
    inverse.rows[2].w = -back.z;
    *out = inverse;
    return true;
}

// Transforms a normal, so that it stays at right angles to its surface. Its length is not kept.
static inline gft_vec3 gft_affine_normal(const gft_affine *m, gft_vec3 normal) {
    const gft_vec3 x = gft_affine_row(m, 0), y = gft_affine_row(m, 1), z = gft_affine_row(m, 2);
    const gft_vec3 turned = gft_vec3_make(gft_vec3_dot(gft_vec3_cross(y, z), normal),
                                          gft_vec3_dot(gft_vec3_cross(z, x), normal),
                                          gft_vec3_dot(gft_vec3_cross(x, y), normal));
    return gft_vec3_scale(turned, gft_affine_determinant(m) < 0 ? -1.0f : 1.0f);
}

// Internal to gft_affine_split: the rotation that takes the X, Y and Z axes to these unit vectors.
static inline gft_quat gft_quat_from_axes(gft_vec3 x, gft_vec3 y, gft_vec3 z) {
    // Each is the quaternion times one of its parts, and that of the largest part is the most
    // exact.
    const gft_quat by_w = {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z};
    const gft_quat by_x = {1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, by_w.x};
    const gft_quat by_y = {by_x.y, 1 - x.x + y.y - z.z, y.z + z.y, by_w.y};
    const gft_quat by_z = {by_x.z, by_y.z, 1 - x.x - y.y + z.z, by_w.z};
    const float most = gft_max(gft_max(by_w.w, by_x.x), gft_max(by_y.y, by_z.z));
    return gft_quat_normalize(most == by_w.w   ? by_w
                              : most == by_x.x ? by_x
                              : most == by_y.y ? by_y
                                               : by_z);
}

// Undoes gft_affine_make. A mirror becomes a negative X of `scale`, and any shear is lost.
static inline void gft_affine_split(const gft_affine *m, gft_vec3 *position, gft_quat *rotation,
                                    gft_vec3 *scale) {
    const gft_vec4 *rows = m->rows;
    const float side = gft_affine_determinant(m) < 0 ? -1.0f : 1.0f;
    const gft_vec3 x = {rows[0].x * side, rows[1].x * side, rows[2].x * side};
    const gft_vec3 y = {rows[0].y, rows[1].y, rows[2].y}, z = {rows[0].z, rows[1].z, rows[2].z};
    *position = gft_affine_position(m);
    *scale = gft_vec3_make(gft_vec3_length(x) * side, gft_vec3_length(y), gft_vec3_length(z));
    // An axis that has been flattened is found from the other two.
    *rotation = gft_quat_from_axes(gft_vec3_normalize(scale->x != 0 ? x : gft_vec3_cross(y, z)),
                                   gft_vec3_normalize(scale->y != 0 ? y : gft_vec3_cross(z, x)),
                                   gft_vec3_normalize(scale->z != 0 ? z : gft_vec3_cross(x, y)));
}

// The smallest axis-aligned box around the transformed box.
static inline gft_box gft_affine_box(const gft_affine *m, gft_box box) {
    const gft_vec3 center = gft_affine_point(m, gft_box_center(box));
    const gft_vec3 half = gft_vec3_scale(gft_box_size(box), 0.5f);
    float reach[3];
    for (int i = 0; i < 3; i++) {
        const gft_vec4 r = m->rows[i];
        reach[i] = gft_abs(r.x) * half.x + gft_abs(r.y) * half.y + gft_abs(r.z) * half.z;
    }
    const gft_vec3 extent = gft_vec3_make(reach[0], reach[1], reach[2]);
    return GFT_VALUE(gft_box, gft_vec3_sub(center, extent), gft_vec3_add(center, extent));
}

#endif
