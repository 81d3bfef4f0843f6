// The arithmetic of world transforms. The AVX2 code works on eight entities at once. It does the
// operations of gft_affine_make and gft_affine_mul in their order, so it rounds as they do.
#include "kernels.h"

#if defined(__x86_64__) && defined(__GNUC__)
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

enum { LANES = 8, HALF = LANES / 2 };

// Four values of each of eight entities.
typedef struct lanes4 {
    __m256 x, y, z, w;
} lanes4;

typedef struct lanes_affine {
    lanes4 rows[3];
} lanes_affine;

// Transposes a 4 by 4 square in each half.
AVX2 GFT_INLINE lanes4 transpose(lanes4 in) {
    const __m256 low_xy = _mm256_unpacklo_ps(in.x, in.y), high_xy = _mm256_unpackhi_ps(in.x, in.y);
    const __m256 low_zw = _mm256_unpacklo_ps(in.z, in.w), high_zw = _mm256_unpackhi_ps(in.z, in.w);
    return (lanes4){
        _mm256_shuffle_ps(low_xy, low_zw, 0x44), _mm256_shuffle_ps(low_xy, low_zw, 0xee),
        _mm256_shuffle_ps(high_xy, high_zw, 0x44), _mm256_shuffle_ps(high_xy, high_zw, 0xee)};
}

// The four floats that begin `offset` bytes into each of two structs.
AVX2 GFT_INLINE __m256 load_pair(const void *first, const void *second, size_t offset) {
    __m128 low, high;
    memcpy(&low, (const char *)first + offset, sizeof low);
    memcpy(&high, (const char *)second + offset, sizeof high);
    return _mm256_set_m128(high, low);
}

// The same of eight structs, whose addresses are in an array.
#define GATHER(in, offset) \
    transpose((lanes4){ \
        load_pair((in)[0], (in)[HALF], offset), load_pair((in)[1], (in)[HALF + 1], offset), \
        load_pair((in)[2], (in)[HALF + 2], offset), load_pair((in)[3], (in)[HALF + 3], offset)})

AVX2 GFT_INLINE lanes_affine make_lanes(const gft_transform *const *in) {
    const lanes4 position = GATHER(in, offsetof(gft_transform, position));
    const lanes4 q = GATHER(in, offsetof(gft_transform, rotation));
    // Begun one float early, so as not to read past the transform.
    const lanes4 tail = GATHER(in, offsetof(gft_transform, scale) - sizeof(float));
    const __m256 sx = tail.y, sy = tail.z, sz = tail.w;
    const __m256 xx = q.x * q.x, yy = q.y * q.y, zz = q.z * q.z;
    const __m256 xy = q.x * q.y, xz = q.x * q.z, yz = q.y * q.z;
    const __m256 wx = q.w * q.x, wy = q.w * q.y, wz = q.w * q.z;
    return (lanes_affine){
        {{(1 - 2 * (yy + zz)) * sx, 2 * (xy - wz) * sy, 2 * (xz + wy) * sz, position.x},
         {2 * (xy + wz) * sx, (1 - 2 * (xx + zz)) * sy, 2 * (yz - wx) * sz, position.y},
         {2 * (xz - wy) * sx, 2 * (yz + wx) * sy, (1 - 2 * (xx + yy)) * sz, position.z}}};
}

// Writes one row of eight matrices.
AVX2 GFT_INLINE void scatter(gft_affine *const *out, size_t row, lanes4 values) {
    const lanes4 turned = transpose(values);
    const __m256 pairs[] = {turned.x, turned.y, turned.z, turned.w};
    for (int i = 0; i < HALF; i++) {
        _mm256_storeu2_m128(&out[i + HALF]->rows[row].x, &out[i]->rows[row].x, pairs[i]);
    }
}

// Returns how many it made: all but the last few.
AVX2 static uint32_t make_avx2(gft_world_transform *out, const gft_transform *in, uint32_t count) {
    uint32_t done = 0;
    for (; count - done >= LANES; done += LANES, in += LANES, out += LANES) {
        const gft_transform *const locals[] = {&in[0], &in[1], &in[2], &in[3],
                                               &in[4], &in[5], &in[6], &in[7]};
        gft_affine *const worlds[] = {&out[0].matrix, &out[1].matrix, &out[2].matrix,
                                      &out[3].matrix, &out[4].matrix, &out[5].matrix,
                                      &out[6].matrix, &out[7].matrix};
        const lanes_affine made = make_lanes(locals);
        scatter(worlds, 0, made.rows[0]);
        scatter(worlds, 1, made.rows[1]);
        scatter(worlds, 2, made.rows[2]);
    }
    return done;
}

// One row of a product, from that row of the left matrix.
AVX2 GFT_INLINE lanes4 multiply_row(lanes4 left, const lanes_affine *right) {
    const lanes4 *in = right->rows;
    return (lanes4){left.x * in[0].x + left.y * in[1].x + left.z * in[2].x,
                    left.x * in[0].y + left.y * in[1].y + left.z * in[2].y,
                    left.x * in[0].z + left.y * in[1].z + left.z * in[2].z,
                    left.x * in[0].w + left.y * in[1].w + left.z * in[2].w + left.w};
}

// Returns how many it placed: all but the last few.
AVX2 static uint32_t place_avx2(const scene_child_batch *batch) {
    uint32_t done = 0;
    for (const uint32_t count = batch->count; count - done >= LANES; done += LANES) {
        const lanes_affine local = make_lanes(batch->locals + done);
        const gft_affine *const *parents = batch->parents + done;
        const lanes_affine above = {{GATHER(parents, 0), GATHER(parents, sizeof(gft_vec4)),
                                     GATHER(parents, 2 * sizeof(gft_vec4))}};
        scatter(batch->worlds + done, 0, multiply_row(above.rows[0], &local));
        scatter(batch->worlds + done, 1, multiply_row(above.rows[1], &local));
        scatter(batch->worlds + done, 2, multiply_row(above.rows[2], &local));
    }
    return done;
}
#else
#define make_avx2(out, in, count) 0u
#define place_avx2(batch) 0u
#endif

void scene_make_matrices(gft_world_transform *out, const gft_transform *in, uint32_t count,
                         bool avx2) {
    for (uint32_t i = avx2 ? make_avx2(out, in, count) : 0; i < count; i++) {
        out[i].matrix = gft_affine_make(in[i].position, in[i].rotation, in[i].scale);
    }
}

void scene_place_children(const scene_child_batch *batch, bool avx2) {
    for (uint32_t i = avx2 ? place_avx2(batch) : 0; i < batch->count; i++) {
        const gft_transform *own = batch->locals[i];
        const gft_affine local = gft_affine_make(own->position, own->rotation, own->scale);
        *batch->worlds[i] = gft_affine_mul(batch->parents[i], &local);
    }
}
