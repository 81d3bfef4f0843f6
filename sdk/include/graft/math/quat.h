// Rotations, as unit quaternions.
#ifndef GRAFT_MATH_QUAT_H
#define GRAFT_MATH_QUAT_H

#include <graft/math/vector.h>

// A rotation as a unit quaternion, with `w` as the real part.
typedef struct gft_quat {
    float x, y, z, w;
} gft_quat;
GFT_LEAF(gft_quat, GFT_KIND_QUAT, NULL); // its default is no rotation

// The rotation that turns nothing.
static inline gft_quat gft_quat_identity(void) {
    return GFT_VALUE(gft_quat, 0, 0, 0, 1);
}

// The rotation by `angle` radians about the unit vector `axis`: anticlockwise when that points at
// the viewer.
static inline gft_quat gft_quat_from_axis(gft_vec3 axis, float angle) {
    const gft_vec3 v = gft_vec3_scale(axis, gft_sin(angle / 2));
    return GFT_VALUE(gft_quat, v.x, v.y, v.z, gft_cos(angle / 2));
}

// The rotation `b` followed by `a`.
static inline gft_quat gft_quat_mul(gft_quat a, gft_quat b) {
    return GFT_VALUE(gft_quat, a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                     a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                     a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                     a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z);
}

// The rotation that undoes the unit quaternion `q`.
static inline gft_quat gft_quat_inverse(gft_quat q) {
    return GFT_VALUE(gft_quat, -q.x, -q.y, -q.z, q.w);
}

// The dot product of two quaternions: 1 or -1 if they are the same rotation.
static inline float gft_quat_dot(gft_quat a, gft_quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

// Scales a quaternion to unit length. One that is all zero becomes the identity.
static inline gft_quat gft_quat_normalize(gft_quat q) {
    const float length = gft_sqrt(gft_quat_dot(q, q));
    const float scale = 1 / (length > 0 ? length : 1);
    return GFT_VALUE(gft_quat, q.x * scale, q.y * scale, q.z * scale, length > 0 ? q.w * scale : 1);
}

// The rotation that rolls about Z, then pitches about X, then yaws about Y. The angles are in
// radians.
static inline gft_quat gft_quat_from_euler(float pitch, float yaw, float roll) {
    const gft_quat tilt = gft_quat_mul(gft_quat_from_axis(GFT_RIGHT, pitch),
                                       gft_quat_from_axis(gft_vec3_make(0, 0, 1), roll));
    return gft_quat_mul(gft_quat_from_axis(GFT_UP, yaw), tilt);
}

// The rotation that turns GFT_FORWARD to `direction`, of any length, with no roll.
static inline gft_quat gft_quat_look(gft_vec3 direction) {
    const float level = gft_sqrt(direction.x * direction.x + direction.z * direction.z);
    return gft_quat_from_euler(gft_atan2(direction.y, level), gft_atan2(-direction.x, -direction.z),
                               0);
}

// Rotates a vector by the unit quaternion `q`.
static inline gft_vec3 gft_quat_rotate(gft_quat q, gft_vec3 v) {
    const gft_vec3 axis = gft_vec3_make(q.x, q.y, q.z);
    const gft_vec3 twice = gft_vec3_scale(gft_vec3_cross(axis, v), 2);
    return gft_vec3_add(gft_vec3_add(v, gft_vec3_scale(twice, q.w)), gft_vec3_cross(axis, twice));
}

// The pitch, yaw and roll, in radians, of which gft_quat_from_euler makes the unit quaternion `q`.
// Looking straight up or down, where yaw and roll are the same turn, the roll is 0.
static inline gft_vec3 gft_quat_to_euler(gft_quat q) {
    const gft_vec3 ahead = gft_quat_rotate(q, GFT_FORWARD), up = gft_quat_rotate(q, GFT_UP),
                   right = gft_quat_rotate(q, GFT_RIGHT);
    const float level = gft_sqrt(ahead.x * ahead.x + ahead.z * ahead.z),
                pitch = gft_atan2(ahead.y, level);
    return level < 1e-4f
               ? gft_vec3_make(pitch, gft_atan2(-right.z, right.x), 0)
               : gft_vec3_make(pitch, gft_atan2(-ahead.x, -ahead.z), gft_atan2(right.y, up.y));
}

// Blends two rotations the short way round, for `t` from 0 to 1 (normalised linear interpolation).
// The speed is not quite even, which does not show over small angles.
static inline gft_quat gft_quat_lerp(gft_quat from, gft_quat to, float t) {
    const float sign = gft_quat_dot(from, to) < 0 ? -1.0f : 1.0f;
    return gft_quat_normalize(
        GFT_VALUE(gft_quat, gft_lerp(from.x, to.x * sign, t), gft_lerp(from.y, to.y * sign, t),
                  gft_lerp(from.z, to.z * sign, t), gft_lerp(from.w, to.w * sign, t)));
}

// Blends two unit quaternions the short way round at an even speed, for `t` from 0 to 1 (spherical
// linear interpolation).
static inline gft_quat gft_quat_slerp(gft_quat from, gft_quat to, float t) {
    const float cosine = gft_quat_dot(from, to);
    if (gft_abs(cosine) > 0.9995f) {
        return gft_quat_lerp(from, to, t);
    }
    const float angle = gft_acos(gft_abs(cosine));
    const float a = gft_sin((1 - t) * angle), b = gft_sin(t * angle) * (cosine < 0 ? -1.0f : 1.0f);
    return gft_quat_normalize(GFT_VALUE(gft_quat, from.x * a + to.x * b, from.y * a + to.y * b,
                                        from.z * a + to.z * b, from.w * a + to.w * b));
}

// The shortest rotation that turns the direction `from` to the direction `to`. They may be of any
// length; if either is zero, it turns nothing.
static inline gft_quat gft_quat_between(gft_vec3 from, gft_vec3 to) {
    const gft_vec3 a = gft_vec3_normalize(from), b = gft_vec3_normalize(to);
    const float cosine = gft_vec3_dot(a, b);
    if (cosine < -0.999999f) {
        const gft_vec3 side = gft_vec3_cross(a, gft_abs(a.y) < 0.9f ? GFT_UP : GFT_RIGHT);
        return gft_quat_normalize(GFT_VALUE(gft_quat, side.x, side.y, side.z, 0));
    }
    const gft_vec3 axis = gft_vec3_cross(a, b);
    return gft_quat_normalize(GFT_VALUE(gft_quat, axis.x, axis.y, axis.z, 1 + cosine));
}

#endif
