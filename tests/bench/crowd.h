// The work of the rows that make, change and destroy a crowd of entities, for each library.
// Storage is warm: each run follows one that has already made it grow.
#ifndef BENCH_CROWD_H
#define BENCH_CROWD_H

#include "bench.h"

#include <graft/hash.h>
#include <graft/math.h>

GFT_STRUCT(Position, (gft_vec3, value));
GFT_STRUCT(Velocity, (gft_vec3, value));
GFT_STRUCT(Burning, (int, heat));

enum {
    CROWD_CREATE,
    CROWD_BULK,
    CROWD_DESTROY,       // spares the first of the random order, for the digest
    CROWD_TOGGLE,        // leaves the component on the first entity, likewise
    CROWD_TOGGLE_SPARSE, // the same
    CROWD_GET,
    CROWD_MEMORY,
    CROWD_ADD, // creates, and then adds each component; a peer does CROWD_CREATE
    CROWD_WORKS,
};

GFT_EXTERN const bench_side graft_crowd[CROWD_WORKS], flecs_crowd[CROWD_WORKS],
    entt_crowd[CROWD_WORKS];

// Room for one item for each entity, all of it resident.
GFT_EXTERN void *crowd_resize(void *items, size_t item_size);

// What every side starts from, by the entity's number. Our side's `open` makes it.
typedef struct crowd_input {
    Position *positions;
    Velocity *velocities;
    uint32_t *shuffled;
} crowd_input;
GFT_EXTERN crowd_input crowd;
GFT_EXTERN void crowd_make_input(void);

static inline Velocity crowd_velocity(uint32_t number) {
    return GFT_VALUE(Velocity, {(float)(number % 101), (float)(number % 7) - 3, 0.25f});
}

// Adds a living entity to a digest.
static inline uint64_t crowd_digest(uint64_t digest, const Position *position,
                                    const Velocity *velocity, const Burning *burning) {
    digest = gft_hash_add(digest, gft_hash_bytes(position, sizeof *position));
    digest = gft_hash_add(digest, gft_hash_bytes(velocity, sizeof *velocity));
    return gft_hash_add(digest, burning ? (uint64_t)burning->heat : 0);
}

#endif
