// Tests a query against all of a node's lanes at once. Each has a portable form and an AVX2 one
// that does the same operations in the same order, and so gives the same bits.
#ifndef SPATIAL_LANES_H
#define SPATIAL_LANES_H

#include "tree.h"

// A ray, with a box's half size folded into its origin.
typedef struct slabs {
    int near[3]; // which of a lane's sides it enters by, on each axis
    int far[3];
    float near_origin[3];
    float far_origin[3];
    float inverse[3];
} slabs;

// Each returns a bit for each lane that is in the mask and within `limit`, and writes how far they
// are. A ray that runs exactly along a side gives NaN, which the order of the operands passes over.
static inline uint32_t lanes_on_ray(const spatial_node *node, const slabs *ray, uint32_t mask,
                                    float limit, float *distances) {
    uint32_t met = 0;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        float enter = 0;
        float leave = limit;
        for (int axis = 0; axis < 3; axis++) {
            enter = gft_max((lane_side(node, ray->near[axis], lane) - ray->near_origin[axis]) *
                                ray->inverse[axis],
                            enter);
            leave = gft_min((lane_side(node, ray->far[axis], lane) - ray->far_origin[axis]) *
                                ray->inverse[axis],
                            leave);
        }
        distances[lane] = enter;
        met |= (uint32_t)(enter <= leave && (node->layers[lane] & mask)) << lane;
    }
    return met;
}

// The distance is the squared gap between the two boxes, so a point is a box of no size.
static inline uint32_t lanes_near_box(const spatial_node *node, const gft_box *box, uint32_t mask,
                                      float limit, float *distances) {
    const float sides[] = {box->min.x, box->min.y, box->min.z, box->max.x, box->max.y, box->max.z};
    uint32_t met = 0;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        float sum = 0;
        float widest = 0;
        for (int axis = 0; axis < 3; axis++) {
            const float gap = gft_max(gft_max(lane_side(node, axis, lane) - sides[axis + 3],
                                              sides[axis] - lane_side(node, axis + 3, lane)),
                                      0);
            sum += gap * gap;
            widest = gft_max(gap, widest);
        }
        distances[lane] = sum;
        // With no reach at all, a gap whose square underflows still keeps two boxes apart.
        met |= (uint32_t)((limit > 0 ? sum : widest) <= limit && (node->layers[lane] & mask))
               << lane;
    }
    return met;
}

// Whether the corner that is furthest in front of the plane is not behind it.
static inline uint32_t lanes_before_plane(const spatial_node *node, gft_vec4 plane, uint32_t mask) {
    uint32_t met = 0;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const float height = plane.x * lane_side(node, plane.x < 0 ? 0 : 3, lane) +
                             plane.y * lane_side(node, plane.y < 0 ? 1 : 4, lane) +
                             plane.z * lane_side(node, plane.z < 0 ? 2 : 5, lane) + plane.w;
        met |= (uint32_t)(height >= 0 && (node->layers[lane] & mask)) << lane;
    }
    return met;
}

#if defined(__x86_64__) && defined(__GNUC__)
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

AVX2 static inline __m256 side_of_all(const spatial_node *node, int side) {
    return _mm256_loadu_ps(&node->sides[side * LANES]);
}

AVX2 static inline uint32_t in_mask(const spatial_node *node, uint32_t mask, __m256 met) {
    const __m256i layers = _mm256_and_si256(_mm256_loadu_si256((const __m256i *)node->layers),
                                            _mm256_set1_epi32((int)mask));
    const __m256 unseen = _mm256_castsi256_ps(_mm256_cmpeq_epi32(layers, _mm256_setzero_si256()));
    return (uint32_t)_mm256_movemask_ps(_mm256_andnot_ps(unseen, met));
}

AVX2 static inline uint32_t lanes_on_ray_avx2(const spatial_node *node, const slabs *ray,
                                              uint32_t mask, float limit, float *distances) {
    __m256 enter = _mm256_setzero_ps();
    __m256 leave = _mm256_set1_ps(limit);
    for (int axis = 0; axis < 3; axis++) {
        enter = _mm256_max_ps((side_of_all(node, ray->near[axis]) - ray->near_origin[axis]) *
                                  ray->inverse[axis],
                              enter);
        leave = _mm256_min_ps((side_of_all(node, ray->far[axis]) - ray->far_origin[axis]) *
                                  ray->inverse[axis],
                              leave);
    }
    _mm256_storeu_ps(distances, enter);
    return in_mask(node, mask, _mm256_cmp_ps(enter, leave, _CMP_LE_OQ));
}

AVX2 static inline uint32_t lanes_near_box_avx2(const spatial_node *node, const gft_box *box,
                                                uint32_t mask, float limit, float *distances) {
    const float sides[] = {box->min.x, box->min.y, box->min.z, box->max.x, box->max.y, box->max.z};
    __m256 sum = _mm256_setzero_ps();
    __m256 widest = sum;
    for (int axis = 0; axis < 3; axis++) {
        const __m256 apart = _mm256_max_ps(side_of_all(node, axis) - sides[axis + 3],
                                           sides[axis] - side_of_all(node, axis + 3));
        const __m256 gap = _mm256_max_ps(apart, _mm256_setzero_ps());
        sum += gap * gap;
        widest = _mm256_max_ps(gap, widest);
    }
    _mm256_storeu_ps(distances, sum);
    return in_mask(node, mask,
                   _mm256_cmp_ps(limit > 0 ? sum : widest, _mm256_set1_ps(limit), _CMP_LE_OQ));
}

AVX2 static inline uint32_t lanes_before_plane_avx2(const spatial_node *node, gft_vec4 plane,
                                                    uint32_t mask) {
    const __m256 height = plane.x * side_of_all(node, plane.x < 0 ? 0 : 3) +
                          plane.y * side_of_all(node, plane.y < 0 ? 1 : 4) +
                          plane.z * side_of_all(node, plane.z < 0 ? 2 : 5) + plane.w;
    return in_mask(node, mask, _mm256_cmp_ps(height, _mm256_setzero_ps(), _CMP_GE_OQ));
}

#else

#define AVX2
#define lanes_on_ray_avx2 lanes_on_ray
#define lanes_near_box_avx2 lanes_near_box
#define lanes_before_plane_avx2 lanes_before_plane

#endif

#endif
