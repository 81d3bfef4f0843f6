// From a local pose to the nodes' matrices, and from those to a skin's palette. The AVX2 code does
// the operations of gft_affine_make and gft_affine_mul in their order, so it rounds as they do.
#include "clips.h"

static void to_model_portable(const skeleton *bones, const pose_group *pose, gft_affine *places) {
    for (uint32_t i = 0; i < bones->node_count; i++) {
        const gft_transform transform = pose_get(pose, i);
        const gft_affine local =
            bones->anchored && i == 0 ? gft_affine_identity() : gft_transform_matrix(&transform);
        places[i] = bones->parents[i] == GFT_NO_INDEX
                        ? local
                        : gft_affine_mul(&places[bones->parents[i]], &local);
    }
}

static gft_box to_palette_portable(const gft_skin *skin, const gft_affine *places, float margin,
                                   gft_affine *palette) {
    gft_box bounds = gft_box_empty();
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        const gft_skin_joint *joint = &skin->joints[i];
        palette[i] = gft_affine_mul(&places[joint->node], &joint->inverse_bind);
        if (!gft_box_is_empty(joint->bounds)) {
            bounds = gft_box_union(
                bounds, gft_affine_box(&palette[i], box_grown_by(joint->bounds, margin)));
        }
    }
    return bounds;
}

#if defined(__x86_64__) && defined(__GNUC__)
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

// Writes one row of a group's eight matrices, from its four columns.
AVX2 GFT_INLINE void write_row(gft_affine *out, size_t row, __m256 x, __m256 y, __m256 z,
                               __m256 w) {
    const __m256 xy[] = {_mm256_unpacklo_ps(x, y), _mm256_unpackhi_ps(x, y)};
    const __m256 zw[] = {_mm256_unpacklo_ps(z, w), _mm256_unpackhi_ps(z, w)};
    for (size_t half = 0; half < 2; half++, out += 2) {
        _mm256_storeu2_m128(&out[4].rows[row].x, &out[0].rows[row].x,
                            _mm256_shuffle_ps(xy[half], zw[half], 0x44));
        _mm256_storeu2_m128(&out[5].rows[row].x, &out[1].rows[row].x,
                            _mm256_shuffle_ps(xy[half], zw[half], 0xee));
    }
}

AVX2 GFT_INLINE void write_locals(const pose_group *group, gft_affine *out) {
    __m256 in[GROUP_ROWS];
    for (size_t row = 0; row < GROUP_ROWS; row++) {
        in[row] = _mm256_loadu_ps(group->rows[row].lane);
    }
    const __m256 *p = in + ROW_POSITION, *q = in + ROW_ROTATION, *s = in + ROW_SCALE;
    const __m256 xx = q[0] * q[0], yy = q[1] * q[1], zz = q[2] * q[2];
    const __m256 xy = q[0] * q[1], xz = q[0] * q[2], yz = q[1] * q[2];
    const __m256 wx = q[3] * q[0], wy = q[3] * q[1], wz = q[3] * q[2];
    write_row(out, 0, (1 - 2 * (yy + zz)) * s[0], 2 * (xy - wz) * s[1], 2 * (xz + wy) * s[2], p[0]);
    write_row(out, 1, 2 * (xy + wz) * s[0], (1 - 2 * (xx + zz)) * s[1], 2 * (yz - wx) * s[2], p[1]);
    write_row(out, 2, 2 * (xz - wy) * s[0], 2 * (yz + wx) * s[1], (1 - 2 * (xx + yy)) * s[2], p[2]);
}

// `out` may be `right`. Adding minus zero leaves every number as it is.
AVX2 GFT_INLINE void multiply(gft_affine *out, const gft_affine *left, const gft_affine *right) {
    __m256 in[3];
    for (size_t row = 0; row < 3; row++) {
        in[row] = _mm256_broadcast_ps((const __m128 *)(const void *)&right->rows[row]);
    }
    const __m256 two = _mm256_loadu_ps((const float *)(const void *)left->rows);
    const __m128 last = _mm_loadu_ps(&left->rows[2].x);
    const __m256 first_rows =
        _mm256_permute_ps(two, 0x00) * in[0] + _mm256_permute_ps(two, 0x55) * in[1] +
        _mm256_permute_ps(two, 0xaa) * in[2] + _mm256_blend_ps(_mm256_set1_ps(-0.0f), two, 0x88);
    const __m128 last_row = _mm_permute_ps(last, 0x00) * _mm256_castps256_ps128(in[0]) +
                            _mm_permute_ps(last, 0x55) * _mm256_castps256_ps128(in[1]) +
                            _mm_permute_ps(last, 0xaa) * _mm256_castps256_ps128(in[2]) +
                            _mm_blend_ps(_mm_set1_ps(-0.0f), last, 0x8);
    _mm256_storeu_ps((float *)(void *)out->rows, first_rows);
    _mm_storeu_ps(&out->rows[2].x, last_row);
}

AVX2 static void to_model_avx2(const skeleton *bones, const pose_group *pose, gft_affine *places) {
    for (size_t g = 0; g < bones->node_groups; g++) {
        write_locals(&pose[g], places + g * LANES);
    }
    if (bones->anchored) {
        places[0] = gft_affine_identity();
    }
    for (const node_link *link = bones->links, *end = link + bones->link_count; link < end;
         link++) {
        multiply(&places[link->node], &places[link->parent], &places[link->node]);
    }
}

AVX2 static gft_box to_palette_avx2(const gft_skin *skin, const gft_affine *places, float margin,
                                    gft_affine *palette) {
    __m128 low = _mm_set1_ps(INFINITY), high = -low;
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        const gft_skin_joint *joint = &skin->joints[i];
        multiply(&palette[i], &places[joint->node], &joint->inverse_bind);
        if (gft_box_is_empty(joint->bounds)) {
            continue;
        }
        __m128 x = _mm_loadu_ps(&palette[i].rows[0].x), y = _mm_loadu_ps(&palette[i].rows[1].x);
        __m128 z = _mm_loadu_ps(&palette[i].rows[2].x), origin = _mm_setzero_ps();
        _MM_TRANSPOSE4_PS(x, y, z, origin);
        const gft_box box = box_grown_by(joint->bounds, margin);
        const __m128 ends[] = {x * box.min.x, x * box.max.x, y * box.min.y,
                               y * box.max.y, z * box.min.z, z * box.max.z};
        low = _mm_min_ps(low, _mm_min_ps(ends[0], ends[1]) + _mm_min_ps(ends[2], ends[3]) +
                                  _mm_min_ps(ends[4], ends[5]) + origin);
        high = _mm_max_ps(high, _mm_max_ps(ends[0], ends[1]) + _mm_max_ps(ends[2], ends[3]) +
                                    _mm_max_ps(ends[4], ends[5]) + origin);
    }
    return (gft_box){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}
#else
#define to_model_avx2 to_model_portable
#define to_palette_avx2 to_palette_portable
#endif

void pose_to_model(const skeleton *bones, const pose_group *pose, gft_affine *places) {
    (animation->avx2 ? to_model_avx2 : to_model_portable)(bones, pose, places);
}

gft_box skin_to_palette(const gft_skin *skin, const gft_affine *places, float margin,
                        gft_affine *palette) {
    return (animation->avx2 ? to_palette_avx2 : to_palette_portable)(skin, places, margin, palette);
}
