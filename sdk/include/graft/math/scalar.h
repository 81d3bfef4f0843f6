// Single numbers and trigonometry. Nothing here branches, so loops over it can be vectorised.
#ifndef GRAFT_MATH_SCALAR_H
#define GRAFT_MATH_SCALAR_H

#include <graft/base.h>

#include <math.h>

// Half a turn, in radians, as a float.
#define GFT_PI 3.14159265358979323846f
// A whole turn, in radians, as a float.
#define GFT_TAU 6.28318530717958647692f

// Converts degrees to radians.
static inline float gft_radians(float degrees) {
    return degrees * (GFT_PI / 180);
}

// Converts radians to degrees.
static inline float gft_degrees(float radians) {
    return radians * (180 / GFT_PI);
}

// The smaller of two numbers; `b` if either is NaN.
static inline float gft_min(float a, float b) {
    return a < b ? a : b;
}

// The larger of two numbers; `b` if either is NaN.
static inline float gft_max(float a, float b) {
    return a > b ? a : b;
}

// Limits a value to the range from `low` to `high`. NaN becomes `low`.
static inline float gft_clamp(float value, float low, float high) {
    return gft_min(gft_max(value, low), high);
}

// Interpolates linearly: `from` where `t` is 0 and `to` where it is 1. `t` is not clamped.
static inline float gft_lerp(float from, float to, float t) {
    return from + (to - from) * t;
}

// The absolute value.
static inline float gft_abs(float value) {
    return fabsf(value);
}

// The square root, correctly rounded; NaN for a negative value.
static inline float gft_sqrt(float value) {
    return sqrtf(value);
}

// The nearest whole number, ties to even, for values within four million of zero. The large
// addend pushes the fraction out of the float.
static inline float gft_round(float value) {
    const float shifted = value + 12582912.0f;
    return shifted - 12582912.0f;
}

// Euler's number to the power of `x`, within 3e-7 of itself. `x` counts as from -87 to 88. It has
// the same bits on every platform.
static inline float gft_exp(float x) {
    const float limited = gft_clamp(x, -87, 88);
    const float twos = gft_round(limited * 1.442695041f);
    // The logarithm of 2 in two parts, the first so short that its product here is exact.
    const float rest = (limited - twos * 0.693359375f) + twos * 2.12194440e-4f;
    float sum = 1;
    for (int term = 7; term > 0; term--) {
        sum = 1 + sum * rest / (float)term;
    }
    const int32_t bits = ((int32_t)twos + 127) << 23;
    float power;
    memcpy(&power, &bits, sizeof power);
    return sum * power;
}

// Moves `from` towards `to` by at most `step`, and ends exactly there.
static inline float gft_move_toward(float from, float to, float step) {
    return gft_abs(to - from) <= step ? to : to < from ? from - step : from + step;
}

// Eases `from` towards `to` over `dt` seconds, in the same way at any frame rate. After 1 / `rate`
// seconds, 63% of the way is done.
static inline float gft_damp(float from, float to, float rate, float dt) {
    return gft_lerp(from, to, 1 - gft_exp(-rate * dt));
}

// Internal: sin(angle + quarters * pi/2), for 0 or 1 quarters.
static inline float gft_sin_shifted(float angle, float quarters) {
    const float half_turns = gft_round(angle * (1 / GFT_PI) + quarters * 0.5f);
    const float odd = gft_abs(half_turns - 2 * gft_round(half_turns * 0.5f));
    // Pi in three parts, the first two so short that their products here are exact.
    const float n = half_turns - quarters * 0.5f;
    const float x = ((angle - n * 3.140625f) - n * 9.67502593994140625e-4f) - n * 1.509957991e-7f;
    const float s = x * x;
    // The Taylor series, which has converged by its 13th power on -pi/2 to pi/2.
    float sum = 1.0f / 6227020800.0f;
    sum = sum * s - 1.0f / 39916800.0f;
    sum = sum * s + 1.0f / 362880.0f;
    sum = sum * s - 1.0f / 5040.0f;
    sum = sum * s + 1.0f / 120.0f;
    sum = sum * s - 1.0f / 6.0f;
    return (x + x * s * sum) * (1 - 2 * odd);
}

// The sine of an angle in radians, within 3e-7 for angles up to 10,000. It has the same bits on
// every platform.
static inline float gft_sin(float angle) {
    return gft_sin_shifted(angle, 0);
}

// The cosine of an angle in radians, within 3e-7 for angles up to 10,000. It has the same bits on
// every platform.
static inline float gft_cos(float angle) {
    return gft_sin_shifted(angle, 1);
}

// The tangent of an angle in radians, as gft_sin over gft_cos.
static inline float gft_tan(float angle) {
    return gft_sin(angle) / gft_cos(angle);
}

// The angle of the point (x, y) in radians, from -pi to pi, within 1e-6; 0 at the origin.
static inline float gft_atan2(float y, float x) {
    const float large = gft_max(gft_abs(x), gft_abs(y));
    const float ratio = gft_min(gft_abs(x), gft_abs(y)) / (large > 0 ? large : 1);
    // Halving the angle twice brings it to where five terms of the series are enough.
    const float half = ratio / (1 + gft_sqrt(1 + ratio * ratio));
    const float t = half / (1 + gft_sqrt(1 + half * half));
    const float s = t * t;
    float angle = 4 * (t + t * s * (-1.0f / 3 + s * (1.0f / 5 + s * (-1.0f / 7 + s * (1.0f / 9)))));
    angle = gft_abs(y) > gft_abs(x) ? GFT_PI / 2 - angle : angle;
    angle = x < 0 ? GFT_PI - angle : angle;
    return y < 0 ? -angle : angle;
}

// The arc sine in radians, from -pi/2 to pi/2. An argument beyond -1 or 1 counts as that.
static inline float gft_asin(float sine) {
    return gft_atan2(sine, gft_sqrt(gft_max((1 - sine) * (1 + sine), 0)));
}

// The arc cosine in radians, from 0 to pi. An argument beyond -1 or 1 counts as that.
static inline float gft_acos(float cosine) {
    return gft_atan2(gft_sqrt(gft_max((1 - cosine) * (1 + cosine), 0)), cosine);
}

#endif
