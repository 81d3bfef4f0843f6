// The spatial module's state.
#ifndef SPATIAL_STATE_H
#define SPATIAL_STATE_H

#include "tree.h"

#include <graft/map.h>
#include <graft/module.h>

// A drawable entity's box, and the last look at the world that found it.
GFT_STRUCT(spatial_drawn, (gft_proxy, proxy), (uint64_t, look));

GFT_STATE(spatial_state, spatial,
    (gft_allocator, allocator),
    (table(spatial_tree), spaces),
    (spatial_tree, drawables),
    (map(spatial_drawn), drawn), // by entity
    (uint64_t, looks),
    (bool, drawables_are_current),
    (bool, avx2));

gft_pick spatial_pick(const gft_ray *ray, uint32_t mask);

#endif
