// Captures and restorations of a world that has just been changed, and the same by memcpy.
#include "copies.h"

#include "crowd.h"

#include <graft/graft.h>

// In the still world, one run of a hundredth of the entities changes.
enum { STILL_PARTS = 100, STILL_PART = 37 };

static void change(gft_transform *transform, Velocity *velocity) {
    velocity->value.y -= 1;
    transform->position = gft_vec3_add(transform->position, velocity->value);
}

static uint64_t digest_of(uint64_t digest, const gft_transform *transform,
                          const Velocity *velocity) {
    return crowd_digest(digest, &(Position){transform->position}, velocity, NULL);
}

static gft_entity *entities;
static gft_snapshot latest;

static void capture_ours(void) {
    const gft_snapshot earlier = latest;
    latest = gft_capture->take(NULL);
    gft_capture->discard(earlier);
}

static void restore_ours(void) {
    GFT_ASSERT(gft_capture->restore(latest, NULL));
}

static void open_ours(void) {
    entities = crowd_resize(entities, sizeof *entities);
    for (uint32_t i = 0; i < bench_items(); i++) {
        entities[i] = gft_scene->spawn(NULL);
        gft_get(entities[i], gft_transform)->position.x = (float)i;
        *gft_add(entities[i], Velocity) = crowd_velocity(i);
    }
    bench_frame();
    latest = gft_capture->take(NULL);
}

// A pointer from gft_get is valid until an entity is next made or destroyed, and a capture must
// allow for a write through it. A game soon does one or the other, and so does this, once.
static void open_still(void) {
    open_ours();
    capture_ours();
    gft_ecs->destroy(gft_ecs->create());
}

static void change_ours(uint32_t first, uint32_t count) {
    for (uint32_t i = first; i < first + count; i++) {
        change(gft_get(entities[i], gft_transform), gft_get(entities[i], Velocity));
    }
    bench_frame();
}

static void change_all_ours(void) {
    change_ours(0, bench_items());
}

static void change_few_ours(void) {
    change_ours(bench_items() / STILL_PARTS * STILL_PART, bench_items() / STILL_PARTS);
}

// The digest is of the world as it is.
static uint64_t close_ours(void) {
    uint64_t digest = 0;
    for (uint32_t i = 0; i < bench_items(); i++) {
        digest = digest_of(digest, gft_read(entities[i], gft_transform),
                           gft_read(entities[i], Velocity));
    }
    gft_capture->discard(latest);
    return digest;
}

// The digest is of what the last capture holds.
static uint64_t close_captured(void) {
    change_all_ours();
    restore_ours();
    return close_ours();
}

const bench_side graft_copies[] = {
    [COPIES_CAPTURE] = {"Graft", open_ours, capture_ours, close_captured, change_all_ours},
    [COPIES_STILL] = {"Graft", open_still, capture_ours, close_captured, change_few_ours},
    [COPIES_RESTORE] = {"Graft", open_ours, restore_ours, close_ours, change_all_ours}};

typedef struct columns {
    gft_transform *transforms;
    gft_affine *matrices;
    Velocity *velocities;
} columns;

static columns live, copied;

static void copy(const columns *to, const columns *from) {
    memcpy(to->transforms, from->transforms, bench_items() * sizeof *to->transforms);
    memcpy(to->matrices, from->matrices, bench_items() * sizeof *to->matrices);
    memcpy(to->velocities, from->velocities, bench_items() * sizeof *to->velocities);
}

static void capture_peer(void) {
    copy(&copied, &live);
}

static void restore_peer(void) {
    copy(&live, &copied);
}

static void resize(columns *all) {
    all->transforms = crowd_resize(all->transforms, sizeof *all->transforms);
    all->matrices = crowd_resize(all->matrices, sizeof *all->matrices);
    all->velocities = crowd_resize(all->velocities, sizeof *all->velocities);
}

static void open_peer(void) {
    resize(&live);
    resize(&copied);
    for (uint32_t i = 0; i < bench_items(); i++) {
        live.transforms[i] = gft_defaults(gft_transform);
        live.transforms[i].position.x = (float)i;
        live.velocities[i] = crowd_velocity(i);
    }
    capture_peer();
}

static void change_peer(uint32_t first, uint32_t count) {
    for (uint32_t i = first; i < first + count; i++) {
        gft_transform *own = &live.transforms[i];
        change(own, &live.velocities[i]);
        live.matrices[i] = gft_affine_make(own->position, own->rotation, own->scale);
    }
}

static void change_all_peer(void) {
    change_peer(0, bench_items());
}

static void change_few_peer(void) {
    change_peer(bench_items() / STILL_PARTS * STILL_PART, bench_items() / STILL_PARTS);
}

// Both sets of columns are alike after a run.
static uint64_t close_peer(void) {
    uint64_t digest = 0;
    for (uint32_t i = 0; i < bench_items(); i++) {
        digest = digest_of(digest, &copied.transforms[i], &live.velocities[i]);
    }
    return digest;
}

const bench_side memcpy_copies[] = {
    [COPIES_CAPTURE] = {"memcpy", open_peer, capture_peer, close_peer, change_all_peer},
    [COPIES_STILL] = {"memcpy", open_peer, capture_peer, close_peer, change_few_peer},
    [COPIES_RESTORE] = {"memcpy", open_peer, restore_peer, close_peer, change_all_peer}};
