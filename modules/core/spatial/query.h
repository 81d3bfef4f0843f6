// Walks a tree for what a shape meets, or for what it meets first.
#ifndef SPATIAL_QUERY_H
#define SPATIAL_QUERY_H

#include "tree.h"

typedef struct query {
    const spatial_tree *tree; // or NULL, which holds nothing
    uint32_t mask;
    bool avx2;
} query;

// The items within `reach` of the box.
void query_near(query q, gft_box box, float reach, gft_found_fn found, void *context);
void query_planes(query q, const gft_vec4 *planes, uint32_t count, gft_found_fn found,
                  void *context);
void query_pairs(query q, uint32_t other_mask, gft_pair_fn found, void *context);
// `refine` may be NULL.
gft_space_hit query_ray(query q, const gft_ray *ray, gft_vec3 half_size, gft_refine_fn refine,
                        void *context);
gft_space_hit query_nearest(query q, gft_vec3 point, float reach);

#endif
