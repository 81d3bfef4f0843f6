// Four floats in one register, of which a build uses three. Compilers do not find these
// instructions reliably. The portable forms give the same bits.
#ifndef SPATIAL_FLOAT4_H
#define SPATIAL_FLOAT4_H

#include "tree.h"

#ifdef __x86_64__
#include <xmmintrin.h>

typedef __m128 float4;

// Loads an entry's corner together with the 32-bit number that follows it.
static inline float4 float4_load(const gft_vec3 *corner) {
    return _mm_loadu_ps(&corner->x);
}

static inline void float4_store(gft_vec3 *corner, float4 q) {
    _mm_storeu_ps(&corner->x, q);
}

static inline float4 float4_of(float each) {
    return _mm_set1_ps(each);
}

static inline gft_vec3 float4_xyz(float4 q) {
    return (gft_vec3){_mm_cvtss_f32(q), _mm_cvtss_f32(_mm_shuffle_ps(q, q, 1)),
                      _mm_cvtss_f32(_mm_movehl_ps(q, q))};
}

static inline float4 float4_min(float4 a, float4 b) {
    return _mm_min_ps(a, b);
}

static inline float4 float4_max(float4 a, float4 b) {
    return _mm_max_ps(a, b);
}

static inline float4 float4_add(float4 a, float4 b) {
    return _mm_add_ps(a, b);
}

static inline float4 float4_sub(float4 a, float4 b) {
    return _mm_sub_ps(a, b);
}

#else

typedef struct float4 {
    gft_vec3 xyz;
    uint32_t rest;
} float4;

static inline float4 float4_load(const gft_vec3 *corner) {
    float4 q;
    memcpy(&q, corner, sizeof q);
    return q;
}

static inline void float4_store(gft_vec3 *corner, float4 q) {
    memcpy(corner, &q, sizeof q);
}

static inline float4 float4_of(float each) {
    return (float4){{each, each, each}, 0};
}

static inline gft_vec3 float4_xyz(float4 q) {
    return q.xyz;
}

static inline float4 float4_min(float4 a, float4 b) {
    return (float4){gft_vec3_min(a.xyz, b.xyz), 0};
}

static inline float4 float4_max(float4 a, float4 b) {
    return (float4){gft_vec3_max(a.xyz, b.xyz), 0};
}

static inline float4 float4_add(float4 a, float4 b) {
    return (float4){gft_vec3_add(a.xyz, b.xyz), 0};
}

static inline float4 float4_sub(float4 a, float4 b) {
    return (float4){gft_vec3_sub(a.xyz, b.xyz), 0};
}

#endif

// The fourth part of each is of no use.
typedef struct bounds {
    float4 min;
    float4 max;
} bounds;

static inline bounds bounds_of(const spatial_entry *entry) {
    return (bounds){float4_load(&entry->min), float4_load(&entry->max)};
}

static inline void entries_swap(spatial_entry *a, spatial_entry *b) {
    const bounds first = bounds_of(a), second = bounds_of(b);
    float4_store(&a->min, second.min);
    float4_store(&a->max, second.max);
    float4_store(&b->min, first.min);
    float4_store(&b->max, first.max);
}

static inline bounds bounds_empty(void) {
    return (bounds){float4_of(INFINITY), float4_of(-INFINITY)};
}

static inline bounds bounds_union(bounds a, bounds b) {
    return (bounds){float4_min(a.min, b.min), float4_max(a.max, b.max)};
}

// Half of it, and only of bounds that are not empty.
static inline float bounds_area(bounds b) {
    const gft_vec3 size = float4_xyz(float4_sub(b.max, b.min));
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

#endif
