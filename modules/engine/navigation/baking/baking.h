// Keeps the mesh in step with the world: what is baked, when, and what captures hold of it. All of
// it is for the main thread.
#ifndef NAVIGATION_BAKING_H
#define NAVIGATION_BAKING_H

#include "../mesh/queries.h"

#include <graft/shapes.h>

// colliders.c

// Fills in the input's triangles, from the static colliders that its gft_navmesh covers. On failure
// it has none.
bool colliders_gather(level_input *input, gft_error *error);
// A hash of the shapes of the static hull and mesh colliders, wherever they are.
uint64_t colliders_hash_models(void);
// NULL if the entity has no collider that the collision module knows.
const gft_placed_collider *collider_of(gft_entity entity);

// obstacles.c

// Follows the obstacles through one fixed step, and lists those that are to be steered round.
void obstacles_step(void);
// Carves the obstacles that are at rest out of the level, which may be NULL, and no others.
void obstacles_carve(level *l);

// levels.c

// The kept level that has this hash, or NULL.
level *levels_find(uint64_t hash);
// The kept level for an input, which is made if need be. It takes over the input's triangles.
level *levels_keep(level_input *input, gft_error *error);
// Has the level, which may be NULL, baked in the background. Any other bake is broken off.
void levels_set_pending(level *l);
// Waits until the level is baked, breaking off any other bake, and puts it to use. If that fails,
// the mesh in use stays.
bool levels_use(level *l, gft_error *error);
void levels_close(void);

// schedule.c

// The entry of the journal for a bake that has ended. Recordings hold its name.
GFT_STRUCT(navigation_bake_ended, (bool, unused));

void schedule_attach(void);
// Brings the mesh into line with a world that a save has replaced.
void schedule_follow_world(void);
// Has the colliders looked at again if there have been loads since the world had seen these.
void schedule_notice_loads(navigation_loads seen);
void navigation_bake(void);

// capture.c

void capture_attach(void);

#endif
