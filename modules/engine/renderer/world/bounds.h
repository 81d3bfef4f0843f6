// An instance's bounds, from its part's box and its placement. Compilers do not find these vector
// instructions, which halve the work.
#ifndef RENDERER_BOUNDS_H
#define RENDERER_BOUNDS_H

#include "../state.h"

// Writes all but the batch, and returns whether the box has changed. Where the box is infinite, its
// centre becomes NaN.
GFT_INLINE bool bounds_place(renderer_bounds *out, const gft_affine *placement,
                             const renderer_part *part);

#if defined(__x86_64__) && defined(__GNUC__)
#include <xmmintrin.h>

GFT_INLINE __m128 bounds_combine(__m128 x, __m128 y, __m128 z, gft_vec3 by) {
    return x * by.x + y * by.y + z * by.z;
}

GFT_INLINE __m128 bounds_abs(__m128 v) {
    return _mm_andnot_ps(_mm_set1_ps(-0.0f), v);
}

GFT_INLINE __m128 bounds_yzx(__m128 v) {
    return _mm_shuffle_ps(v, v, _MM_SHUFFLE(3, 0, 2, 1));
}

GFT_INLINE bool bounds_place(renderer_bounds *out, const gft_affine *placement,
                             const renderer_part *part) {
    __m128 x = _mm_loadu_ps(&placement->rows[0].x), y = _mm_loadu_ps(&placement->rows[1].x);
    __m128 z = _mm_loadu_ps(&placement->rows[2].x), origin = _mm_setzero_ps();
    _MM_TRANSPOSE4_PS(x, y, z, origin);
    const __m128 half =
        bounds_combine(bounds_abs(x), bounds_abs(y), bounds_abs(z), part->half_size);
    __m128 center = bounds_combine(x, y, z, part->center) + origin;
    center += (center + half) * 0.0f;
    const __m128 differs = _mm_or_ps(_mm_cmpneq_ps(center, _mm_loadu_ps(&out->center.x)),
                                     _mm_cmpneq_ps(half, _mm_loadu_ps(&out->half_size.x)));
    const __m128 volumes = x * bounds_yzx(y * bounds_yzx(z) - bounds_yzx(y) * z);
    const uint32_t batch = out->batch;
    _mm_storeu_ps(&out->center.x, center);
    _mm_storeu_ps(&out->half_size.x, half);
    out->determinant = volumes[0] + volumes[1] + volumes[2];
    out->batch = batch;
    return (_mm_movemask_ps(differs) & 7) != 0;
}

#else

GFT_INLINE float bounds_reach(gft_vec4 row, gft_vec3 half) {
    return gft_abs(row.x) * half.x + gft_abs(row.y) * half.y + gft_abs(row.z) * half.z;
}

GFT_INLINE bool bounds_differ(gft_vec3 a, gft_vec3 b) {
    return a.x != b.x || a.y != b.y || a.z != b.z;
}

GFT_INLINE bool bounds_place(renderer_bounds *out, const gft_affine *placement,
                             const renderer_part *part) {
    const gft_vec4 *rows = placement->rows;
    const gft_vec3 half = {bounds_reach(rows[0], part->half_size),
                           bounds_reach(rows[1], part->half_size),
                           bounds_reach(rows[2], part->half_size)};
    gft_vec3 center = gft_affine_point(placement, part->center);
    center = gft_vec3_add(center, gft_vec3_scale(gft_vec3_add(center, half), 0));
    const bool changed = bounds_differ(out->center, center) || bounds_differ(out->half_size, half);
    *out = (renderer_bounds){center, gft_affine_determinant(placement), half, out->batch};
    return changed;
}

#endif

#endif
