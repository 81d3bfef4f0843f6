// Vectors and axis-aligned boxes.
#ifndef GRAFT_MATH_VECTOR_H
#define GRAFT_MATH_VECTOR_H

#include <graft/declare.h>
#include <graft/math/scalar.h>

// A point or a direction in two dimensions.
typedef struct gft_vec2 {
    float x, y;
} gft_vec2;

// A point or a direction in three dimensions.
typedef struct gft_vec3 {
    float x, y, z;
} gft_vec3;

// Four numbers, such as a plane or a row of a matrix.
typedef struct gft_vec4 {
    float x, y, z, w;
} gft_vec4;

GFT_LEAF(gft_vec2, GFT_KIND_VECTOR, NULL);
GFT_LEAF(gft_vec3, GFT_KIND_VECTOR, NULL);
GFT_LEAF(gft_vec4, GFT_KIND_VECTOR, NULL);

// An axis-aligned box, by its lowest and highest corners.
GFT_STRUCT(gft_box,
    (gft_vec3, min) help("The lowest corner"),
    (gft_vec3, max) help("The highest corner"));

// The unit vector to the right: +X.
#define GFT_RIGHT gft_vec3_make(1, 0, 0)
// The unit vector upwards: +Y.
#define GFT_UP gft_vec3_make(0, 1, 0)
// The unit vector along which entities, cameras and lights face: -Z.
#define GFT_FORWARD gft_vec3_make(0, 0, -1)

// A vector from its components, in C and C++ alike.
static inline gft_vec2 gft_vec2_make(float x, float y) {
    return GFT_VALUE(gft_vec2, x, y);
}

// The sum a + b.
static inline gft_vec2 gft_vec2_add(gft_vec2 a, gft_vec2 b) {
    return gft_vec2_make(a.x + b.x, a.y + b.y);
}

// The difference a - b.
static inline gft_vec2 gft_vec2_sub(gft_vec2 a, gft_vec2 b) {
    return gft_vec2_make(a.x - b.x, a.y - b.y);
}

// The vector multiplied by a number.
static inline gft_vec2 gft_vec2_scale(gft_vec2 v, float factor) {
    return gft_vec2_make(v.x * factor, v.y * factor);
}

// The dot product.
static inline float gft_vec2_dot(gft_vec2 a, gft_vec2 b) {
    return a.x * b.x + a.y * b.y;
}

// The Z of the cross product. On the canvas it is positive if `b` is clockwise from `a`.
static inline float gft_vec2_cross(gft_vec2 a, gft_vec2 b) {
    return a.x * b.y - a.y * b.x;
}

// The Euclidean length.
static inline float gft_vec2_length(gft_vec2 v) {
    return gft_sqrt(gft_vec2_dot(v, v));
}

// Interpolates linearly: `from` where `t` is 0 and `to` where it is 1. `t` is not clamped.
static inline gft_vec2 gft_vec2_lerp(gft_vec2 from, gft_vec2 to, float t) {
    return gft_vec2_add(from, gft_vec2_scale(gft_vec2_sub(to, from), t));
}

// The distance between two points.
static inline float gft_vec2_distance(gft_vec2 a, gft_vec2 b) {
    return gft_vec2_length(gft_vec2_sub(b, a));
}

// Moves `from` straight towards `to` by at most `step`, and ends exactly there.
static inline gft_vec2 gft_vec2_move_toward(gft_vec2 from, gft_vec2 to, float step) {
    const float distance = gft_vec2_distance(from, to);
    return distance > gft_max(step, 0) ? gft_vec2_lerp(from, to, step / distance) : to;
}

// Eases `from` towards `to` over `dt` seconds, in the same way at any frame rate. After 1 / `rate`
// seconds, 63% of the way is done.
static inline gft_vec2 gft_vec2_damp(gft_vec2 from, gft_vec2 to, float rate, float dt) {
    return gft_vec2_lerp(from, to, gft_damp(0, 1, rate, dt));
}

// A vector from its components, in C and C++ alike.
static inline gft_vec3 gft_vec3_make(float x, float y, float z) {
    return GFT_VALUE(gft_vec3, x, y, z);
}

// The sum a + b.
static inline gft_vec3 gft_vec3_add(gft_vec3 a, gft_vec3 b) {
    return gft_vec3_make(a.x + b.x, a.y + b.y, a.z + b.z);
}

// The difference a - b.
static inline gft_vec3 gft_vec3_sub(gft_vec3 a, gft_vec3 b) {
    return gft_vec3_make(a.x - b.x, a.y - b.y, a.z - b.z);
}

// The product, component by component.
static inline gft_vec3 gft_vec3_mul(gft_vec3 a, gft_vec3 b) {
    return gft_vec3_make(a.x * b.x, a.y * b.y, a.z * b.z);
}

// The vector multiplied by a number.
static inline gft_vec3 gft_vec3_scale(gft_vec3 v, float factor) {
    return gft_vec3_make(v.x * factor, v.y * factor, v.z * factor);
}

// The sum a + b * factor.
static inline gft_vec3 gft_vec3_add_scaled(gft_vec3 a, gft_vec3 b, float factor) {
    return gft_vec3_add(a, gft_vec3_scale(b, factor));
}

// The vector that points the other way.
static inline gft_vec3 gft_vec3_negate(gft_vec3 v) {
    return gft_vec3_make(-v.x, -v.y, -v.z);
}

// Whether no component is infinite or NaN.
static inline bool gft_vec3_is_finite(gft_vec3 v) {
    return v.x * 0 + v.y * 0 + v.z * 0 == 0;
}

// Interpolates linearly: `from` where `t` is 0 and `to` where it is 1. `t` is not clamped.
static inline gft_vec3 gft_vec3_lerp(gft_vec3 from, gft_vec3 to, float t) {
    return gft_vec3_add(from, gft_vec3_scale(gft_vec3_sub(to, from), t));
}

// The smaller of each component.
static inline gft_vec3 gft_vec3_min(gft_vec3 a, gft_vec3 b) {
    return gft_vec3_make(gft_min(a.x, b.x), gft_min(a.y, b.y), gft_min(a.z, b.z));
}

// The larger of each component.
static inline gft_vec3 gft_vec3_max(gft_vec3 a, gft_vec3 b) {
    return gft_vec3_make(gft_max(a.x, b.x), gft_max(a.y, b.y), gft_max(a.z, b.z));
}

// The dot product.
static inline float gft_vec3_dot(gft_vec3 a, gft_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

// The right-handed cross product: X cross Y is Z.
static inline gft_vec3 gft_vec3_cross(gft_vec3 a, gft_vec3 b) {
    return gft_vec3_make(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

// The square of the Euclidean length.
static inline float gft_vec3_length_squared(gft_vec3 v) {
    return gft_vec3_dot(v, v);
}

// The Euclidean length.
static inline float gft_vec3_length(gft_vec3 v) {
    return gft_sqrt(gft_vec3_dot(v, v));
}

// The distance between two points.
static inline float gft_vec3_distance(gft_vec3 a, gft_vec3 b) {
    return gft_vec3_length(gft_vec3_sub(b, a));
}

// Moves `from` straight towards `to` by at most `step`, and ends exactly there.
static inline gft_vec3 gft_vec3_move_toward(gft_vec3 from, gft_vec3 to, float step) {
    const float distance = gft_vec3_distance(from, to);
    return distance > gft_max(step, 0) ? gft_vec3_lerp(from, to, step / distance) : to;
}

// Eases `from` towards `to` over `dt` seconds, in the same way at any frame rate. After 1 / `rate`
// seconds, 63% of the way is done.
static inline gft_vec3 gft_vec3_damp(gft_vec3 from, gft_vec3 to, float rate, float dt) {
    return gft_vec3_lerp(from, to, gft_damp(0, 1, rate, dt));
}

// Scales a vector to unit length. The zero vector stays zero.
static inline gft_vec3 gft_vec3_normalize(gft_vec3 v) {
    const float length = gft_vec3_length(v);
    return gft_vec3_scale(v, 1 / (length > 0 ? length : 1));
}

// A unit vector at right angles to the unit vector `v`.
static inline gft_vec3 gft_vec3_perpendicular(gft_vec3 v) {
    return gft_vec3_normalize(gft_vec3_cross(v, gft_abs(v.y) < 0.7f ? GFT_UP : GFT_RIGHT));
}

// A box that holds nothing, to start from with gft_box_grow or gft_box_union.
static inline gft_box gft_box_empty(void) {
    return GFT_VALUE(gft_box, {INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY});
}

// Whether the box holds nothing, as that of gft_box_empty does: its min.x is above its max.x.
static inline bool gft_box_is_empty(gft_box box) {
    return box.min.x > box.max.x;
}

// The smallest box around a box and a point.
static inline gft_box gft_box_grow(gft_box box, gft_vec3 point) {
    return GFT_VALUE(gft_box, gft_vec3_min(box.min, point), gft_vec3_max(box.max, point));
}

// The smallest box around two boxes.
static inline gft_box gft_box_union(gft_box a, gft_box b) {
    return GFT_VALUE(gft_box, gft_vec3_min(a.min, b.min), gft_vec3_max(a.max, b.max));
}

// The box with `margin` added on every side.
static inline gft_box gft_box_pad(gft_box box, float margin) {
    const gft_vec3 pad = gft_vec3_make(margin, margin, margin);
    return GFT_VALUE(gft_box, gft_vec3_sub(box.min, pad), gft_vec3_add(box.max, pad));
}

// The smallest box around a box and all that it passes in moving by `motion`.
static inline gft_box gft_box_sweep(gft_box box, gft_vec3 motion) {
    return gft_box_union(
        box, GFT_VALUE(gft_box, gft_vec3_add(box.min, motion), gft_vec3_add(box.max, motion)));
}

// Whether two boxes overlap or touch.
static inline bool gft_boxes_meet(gft_box a, gft_box b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
           a.min.z <= b.max.z && b.min.z <= a.max.z;
}

// The point in the middle of a box.
static inline gft_vec3 gft_box_center(gft_box box) {
    return gft_vec3_lerp(box.min, box.max, 0.5f);
}

// A box's whole width, height and depth.
static inline gft_vec3 gft_box_size(gft_box box) {
    return gft_vec3_sub(box.max, box.min);
}

#endif
