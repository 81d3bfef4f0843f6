// The navigation module's state. What decides the world is in components; this has the meshes that
// those name by their hashes, and room to work in.
#ifndef NAVIGATION_STATE_H
#define NAVIGATION_STATE_H

#include <graft/jobs.h>
#include <graft/module.h>
#include <graft/navigation.h>

// What one thread needs to call Recast and Detour.
GFT_STRUCT(navigation_thread,
    (foreign(struct arena), arena), // from which they allocate just now, or NULL
    (foreign(struct searcher), searcher));

// A character, as agents see it while they steer.
GFT_STRUCT(navigation_walker,
    (gft_entity, entity),
    (gft_vec3, feet),
    (gft_vec2, velocity),
    (float, radius),
    (float, height));

// An obstacle that is not carved.
GFT_STRUCT(navigation_mover, (gft_entity, entity), (gft_footprint, footprint), (gft_vec2, velocity));

// The levels that are kept, so that a seek across a bake need not repeat it.
enum { KEPT_LEVELS = 4 };

GFT_STRUCT(navigation_kept, (foreign(struct level), level));

// The serial numbers of the last loads of a scene file and of a model, of those that are announced.
GFT_STRUCT(navigation_loads, (uint64_t, scenes), (uint64_t, models));

GFT_STATE(navigation_state, navigation,
    (gft_allocator, heap),
    (array(navigation_thread), threads), // by worker, and one more for the background job
    (foreign(struct arena), searchers),  // holds the workers' searchers
    (fixed(navigation_kept, KEPT_LEVELS), kept), // the most recently used first
    (foreign(struct level), current), // one of those, which is baked; or NULL
    (foreign(struct level), pending), // one of those, which is to replace it; or NULL
    (gft_job, job),                   // that bakes `pending`
    (navigation_loads, loads),        // of the content that is in force
    (navigation_loads, newest_loads), // which a seek does not set back
    (array(gft_footprint), carved),
    (array(navigation_mover), movers),
    (array(navigation_walker), walkers), // from least X to greatest
    (float, widest_walker),
    (gft_query, statuses),
    (gft_query, navmeshes),
    (gft_query, agents),
    (gft_query, obstacles),
    (gft_query, characters));

GFT_SETTINGS(navigation_settings, settings,
    (bool, draw) help("Shows the mesh and the agents' paths, as debug lines"));

static inline bool navigation_has_any(gft_query query) {
    gft_block block;
    memset(&block, 0, sizeof block);
    return gft_ecs->next(query, &block);
}

#endif
