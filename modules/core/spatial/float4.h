// Four floats in one register, of which a build uses three. Compilers do not find these
// instructions reliably. The portable forms give the same bits.
#ifndef SPATIAL_QUAD_H
#define SPATIAL_QUAD_H

#include "tree.h"

#ifdef __x86_64__
#include <xmmintrin.h>

typedef __m128 quad;

// These two: an entry's corner, and the number after it.
static inline quad quad_load(const gft_vec3 *corner) {
    return _mm_loadu_ps(&corner->x);
}

static inline void quad_store(gft_vec3 *corner, quad q) {
    _mm_storeu_ps(&corner->x, q);
}

static inline quad quad_of(float each) {
    return _mm_set1_ps(each);
}

static inline gft_vec3 quad_xyz(quad q) {
    return (gft_vec3){_mm_cvtss_f32(q), _mm_cvtss_f32(_mm_shuffle_ps(q, q, 1)),
                      _mm_cvtss_f32(_mm_movehl_ps(q, q))};
}

static inline quad quad_min(quad a, quad b) {
    return _mm_min_ps(a, b);
}

static inline quad quad_max(quad a, quad b) {
    return _mm_max_ps(a, b);
}

static inline quad quad_add(quad a, quad b) {
    return _mm_add_ps(a, b);
}

static inline quad quad_sub(quad a, quad b) {
    return _mm_sub_ps(a, b);
}

#else

typedef struct quad {
    gft_vec3 xyz;
    uint32_t rest;
} quad;

static inline quad quad_load(const gft_vec3 *corner) {
    quad q;
    memcpy(&q, corner, sizeof q);
    return q;
}

static inline void quad_store(gft_vec3 *corner, quad q) {
    memcpy(corner, &q, sizeof q);
}

static inline quad quad_of(float each) {
    return (quad){{each, each, each}, 0};
}

static inline gft_vec3 quad_xyz(quad q) {
    return q.xyz;
}

static inline quad quad_min(quad a, quad b) {
    return (quad){gft_vec3_min(a.xyz, b.xyz), 0};
}

static inline quad quad_max(quad a, quad b) {
    return (quad){gft_vec3_max(a.xyz, b.xyz), 0};
}

static inline quad quad_add(quad a, quad b) {
    return (quad){gft_vec3_add(a.xyz, b.xyz), 0};
}

static inline quad quad_sub(quad a, quad b) {
    return (quad){gft_vec3_sub(a.xyz, b.xyz), 0};
}

#endif

// The fourth part of each is of no use.
typedef struct bounds {
    quad min;
    quad max;
} bounds;

static inline bounds bounds_of(const spatial_entry *entry) {
    return (bounds){quad_load(&entry->min), quad_load(&entry->max)};
}

static inline void entries_swap(spatial_entry *a, spatial_entry *b) {
    const bounds first = bounds_of(a), second = bounds_of(b);
    quad_store(&a->min, second.min);
    quad_store(&a->max, second.max);
    quad_store(&b->min, first.min);
    quad_store(&b->max, first.max);
}

static inline bounds bounds_empty(void) {
    return (bounds){quad_of(INFINITY), quad_of(-INFINITY)};
}

static inline bounds bounds_union(bounds a, bounds b) {
    return (bounds){quad_min(a.min, b.min), quad_max(a.max, b.max)};
}

// Half of it, and only of bounds that are not empty.
static inline float bounds_area(bounds b) {
    const gft_vec3 size = quad_xyz(quad_sub(b.max, b.min));
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

#endif
