// The arithmetic of world transforms. The AVX2 code does the operations of gft_affine_make and
// gft_affine_mul in their order, so it rounds as they do.
#include "hierarchy.h"

// Whether the node's matrix is now its own transform, to be multiplied by its parent's.
GFT_INLINE bool prepare_to_multiply(scene_matrix_ref *matrices, scene_level_entry entry,
                                    uint32_t pass) {
    scene_matrix_ref *own = &matrices[entry.node];
    const scene_matrix_ref *above = &matrices[entry.parent];
    if (own->moved_in != pass) {
        if (above->moved_in != pass) {
            return false;
        }
        own->moved_in = pass;
        if (!own->no_transform) {
            scene_set_local_matrix(entry.node);
        }
    }
    if (own->no_transform) {
        own->world = above->world;
    }
    return !own->no_transform && above->world;
}

#if defined(__x86_64__) && defined(__GNUC__)
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

enum { LANES = 8 };

// Four values of each of eight entities.
typedef struct lanes4 {
    __m256 x, y, z, w;
} lanes4;

// Transposes a 4 by 4 square in each half.
AVX2 static inline lanes4 transpose(lanes4 in) {
    const __m256 low_xy = _mm256_unpacklo_ps(in.x, in.y), high_xy = _mm256_unpackhi_ps(in.x, in.y);
    const __m256 low_zw = _mm256_unpacklo_ps(in.z, in.w), high_zw = _mm256_unpackhi_ps(in.z, in.w);
    return (lanes4){
        _mm256_shuffle_ps(low_xy, low_zw, 0x44), _mm256_shuffle_ps(low_xy, low_zw, 0xee),
        _mm256_shuffle_ps(high_xy, high_zw, 0x44), _mm256_shuffle_ps(high_xy, high_zw, 0xee)};
}

// The four floats that begin `offset` bytes into each of eight transforms.
AVX2 static inline lanes4 gather(const gft_transform *in, size_t offset) {
    __m256 pairs[4];
    for (int i = 0; i < 4; i++) {
        __m128 low, high;
        memcpy(&low, (const char *)&in[i] + offset, sizeof low);
        memcpy(&high, (const char *)&in[i + 4] + offset, sizeof high);
        pairs[i] = _mm256_set_m128(high, low);
    }
    return transpose((lanes4){pairs[0], pairs[1], pairs[2], pairs[3]});
}

AVX2 static inline void scatter(gft_world_transform *out, int row, lanes4 values) {
    const lanes4 turned = transpose(values);
    const __m256 pairs[] = {turned.x, turned.y, turned.z, turned.w};
    for (int i = 0; i < 4; i++) {
        _mm256_storeu2_m128(&out[i + 4].matrix.rows[row].x, &out[i].matrix.rows[row].x, pairs[i]);
    }
}

// Returns how many it made: all but the last few.
AVX2 static uint32_t make_avx2(gft_world_transform *out, const gft_transform *in, uint32_t count) {
    uint32_t done = 0;
    for (; count - done >= LANES; done += LANES) {
        const lanes4 position = gather(in + done, offsetof(gft_transform, position));
        const lanes4 q = gather(in + done, offsetof(gft_transform, rotation));
        // Begun one float early, so as not to read past the last transform.
        const lanes4 tail = gather(in + done, offsetof(gft_transform, scale) - sizeof(float));
        const __m256 sx = tail.y, sy = tail.z, sz = tail.w;
        const __m256 xx = q.x * q.x, yy = q.y * q.y, zz = q.z * q.z;
        const __m256 xy = q.x * q.y, xz = q.x * q.z, yz = q.y * q.z;
        const __m256 wx = q.w * q.x, wy = q.w * q.y, wz = q.w * q.z;
        scatter(
            out + done, 0,
            (lanes4){(1 - 2 * (yy + zz)) * sx, 2 * (xy - wz) * sy, 2 * (xz + wy) * sz, position.x});
        scatter(
            out + done, 1,
            (lanes4){2 * (xy + wz) * sx, (1 - 2 * (xx + zz)) * sy, 2 * (yz - wx) * sz, position.y});
        scatter(
            out + done, 2,
            (lanes4){2 * (xz - wy) * sx, 2 * (yz + wx) * sy, (1 - 2 * (xx + yy)) * sz, position.z});
    }
    return done;
}

// Two rows of a product: each half of `rows` is a row of the left matrix.
AVX2 static inline __m256 multiply_rows(__m256 rows, const __m256 right[3]) {
    const __m256 sum = _mm256_permute_ps(rows, 0x00) * right[0] +
                       _mm256_permute_ps(rows, 0x55) * right[1] +
                       _mm256_permute_ps(rows, 0xaa) * right[2];
    return _mm256_blend_ps(sum, sum + rows, 0x88);
}

AVX2 static inline __m256 row_twice(const gft_affine *matrix, int row) {
    return _mm256_loadu2_m128(&matrix->rows[row].x, &matrix->rows[row].x);
}

AVX2 static inline void multiply_avx2(const gft_affine *parent, gft_affine *world) {
    const __m256 own[] = {row_twice(world, 0), row_twice(world, 1), row_twice(world, 2)};
    const __m256 upper = multiply_rows(_mm256_loadu_ps(&parent->rows[0].x), own);
    const __m256 lower = multiply_rows(row_twice(parent, 2), own);
    _mm256_storeu_ps(&world->rows[0].x, upper);
    _mm_storeu_ps(&world->rows[2].x, _mm256_castps256_ps128(lower));
}

AVX2 static uint32_t multiply_level_avx2(const scene_level_entry *entries, uint32_t count) {
    scene_matrix_ref *matrices = scene->hierarchy.matrices.items;
    const uint32_t pass = scene->hierarchy.pass;
    for (uint32_t i = 0; i < count; i++) {
        if (prepare_to_multiply(matrices, entries[i], pass)) {
            multiply_avx2(matrices[entries[i].parent].world, matrices[entries[i].node].world);
        }
    }
    return count;
}
#else
#define make_avx2(out, in, count) 0u
#define multiply_level_avx2(entries, count) 0u
#endif

void scene_make_matrices(gft_world_transform *out, const gft_transform *in, uint32_t count,
                         bool avx2) {
    for (uint32_t i = avx2 ? make_avx2(out, in, count) : 0; i < count; i++) {
        out[i].matrix = gft_affine_make(in[i].position, in[i].rotation, in[i].scale);
    }
}

void scene_multiply_by_parents(const scene_level_entry *entries, uint32_t count, bool avx2) {
    for (uint32_t i = avx2 ? multiply_level_avx2(entries, count) : 0; i < count; i++) {
        scene_matrix_ref *matrices = scene->hierarchy.matrices.items;
        if (prepare_to_multiply(matrices, entries[i], scene->hierarchy.pass)) {
            gft_affine *world = matrices[entries[i].node].world;
            *world = gft_affine_mul(matrices[entries[i].parent].world, world);
        }
    }
}
