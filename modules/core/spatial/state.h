// The spatial module's state.
#ifndef SPATIAL_STATE_H
#define SPATIAL_STATE_H

#include "tree.h"

#include <graft/module.h>

GFT_STATE(spatial_state, spatial,
    (gft_allocator, allocator),
    (table(spatial_tree), spaces),
    (uint64_t, render_count), // of render phases, before each of which transforms may have changed
    (bool, avx2));

// pick.c: `pickable` and `pick` of the interface.
void spatial_add_pickable(const gft_pickable *given);
gft_pick spatial_pick(const gft_ray *ray, uint32_t mask);

#endif
