// The contact kernels for processors with AVX2. They fuse no operations, so their results are those
// of the portable ones.
#include "batch.h"

#ifdef HAS_AVX2_KERNELS
#include <immintrin.h>

#define WIDE_INLINE __attribute__((target("avx2"))) GFT_INLINE
#define WIDE_FUNCTION __attribute__((target("avx2"))) static
#define KERNELS avx2_kernels

typedef __m256 wide;

#define wide_of _mm256_set1_ps
#define wide_load _mm256_loadu_ps
#define wide_store _mm256_storeu_ps
#define wide_add _mm256_add_ps
#define wide_sub _mm256_sub_ps
#define wide_mul _mm256_mul_ps
#define wide_div _mm256_div_ps
#define wide_sqrt _mm256_sqrt_ps
#define wide_min _mm256_min_ps
#define wide_max _mm256_max_ps

WIDE_INLINE wide wide_if_positive(wide test, wide a, wide b) {
    return _mm256_blendv_ps(b, a, _mm256_cmp_ps(test, _mm256_setzero_ps(), _CMP_GT_OQ));
}

WIDE_INLINE bool wide_any_positive(wide test) {
    return _mm256_movemask_ps(_mm256_cmp_ps(test, _mm256_setzero_ps(), _CMP_GT_OQ)) != 0;
}

WIDE_INLINE void wide_transpose(wide rows[LANES]) {
    wide pairs[LANES], quads[LANES];
    for (int i = 0; i < LANES; i += 2) {
        pairs[i] = _mm256_unpacklo_ps(rows[i], rows[i + 1]);
        pairs[i + 1] = _mm256_unpackhi_ps(rows[i], rows[i + 1]);
    }
    for (int i = 0; i < LANES; i += 4) {
        quads[i] = _mm256_shuffle_ps(pairs[i], pairs[i + 2], 0x44);
        quads[i + 1] = _mm256_shuffle_ps(pairs[i], pairs[i + 2], 0xee);
        quads[i + 2] = _mm256_shuffle_ps(pairs[i + 1], pairs[i + 3], 0x44);
        quads[i + 3] = _mm256_shuffle_ps(pairs[i + 1], pairs[i + 3], 0xee);
    }
    for (int i = 0; i < LANES / 2; i++) {
        rows[i] = _mm256_permute2f128_ps(quads[i], quads[i + 4], 0x20);
        rows[i + 4] = _mm256_permute2f128_ps(quads[i], quads[i + 4], 0x31);
    }
}

#include "kernels.h"
#endif
