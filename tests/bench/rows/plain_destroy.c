// Spawned entities with a velocity, destroyed in random order by gft_scene->destroy. flecs's have
// the transform and the velocity, but no name, world transform or place in a hierarchy.
#include "crowd.h"

#include <graft/graft.h>

static gft_entity *entities;

static void open_ours(void) {
    crowd_make_input();
    entities = crowd_resize(entities, sizeof *entities);
}

// The frame has the scene module start tracking changes, as it does in any game.
static void refill_ours(void) {
    gft_destroy_all(Velocity);
    for (uint32_t i = 0; i < bench_items(); i++) {
        entities[i] = gft_scene->spawn("crate");
        gft_get(entities[i], gft_transform)->position = crowd.positions[i].value;
        *gft_add(entities[i], Velocity) = crowd.velocities[i];
    }
    bench_frame();
}

// It spares one, for the digest.
static void run_ours(void) {
    for (uint32_t i = 1, count = bench_items(); i < count; i++) {
        gft_scene->destroy(entities[crowd.shuffled[i]]);
    }
}

static uint64_t digest_of(uint32_t count, const gft_transform *place, const Velocity *velocity) {
    return crowd_digest(count, &(Position){place->position}, velocity, NULL);
}

static uint64_t close_ours(void) {
    const gft_entity left = gft_scene->find("crate");
    return digest_of(gft_ecs->count(), gft_read(left, gft_transform), gft_read(left, Velocity));
}

static const bench_side ours = {"Graft", open_ours, run_ours, close_ours, refill_ours};

#ifdef BENCH_FLECS
#include "flecs_types.h"

static ecs_world_t *world;
static ecs_entity_t *ids;
static ECS_COMPONENT_DECLARE(gft_transform);
static ECS_COMPONENT_DECLARE(Velocity);

static void open_flecs(void) {
    world = ecs_mini();
    ecs_id(gft_transform) = flecs_component_like(world, gft_type_of(gft_transform));
    ecs_id(Velocity) = flecs_component_like(world, gft_type_of(Velocity));
    ids = crowd_resize(ids, sizeof *ids);
    ids[crowd.shuffled[0]] = ecs_new(world);
}

static void refill_flecs(void) {
    ecs_delete(world, ids[crowd.shuffled[0]]);
    for (uint32_t i = 0; i < bench_items(); i++) {
        ids[i] = ecs_new(world);
        ecs_set(world, ids[i], gft_transform, {.position = crowd.positions[i].value});
        ecs_set(world, ids[i], Velocity, {crowd.velocities[i].value});
    }
}

static void run_flecs(void) {
    for (uint32_t i = 1, count = bench_items(); i < count; i++) {
        ecs_delete(world, ids[crowd.shuffled[i]]);
    }
}

static uint64_t close_flecs(void) {
    const ecs_entity_t left = ids[crowd.shuffled[0]];
    const uint64_t digest =
        digest_of((uint32_t)ecs_count(world, Velocity), ecs_get(world, left, gft_transform),
                  ecs_get(world, left, Velocity));
    ecs_fini(world);
    return digest;
}

static const bench_side flecs = {"flecs", open_flecs, run_flecs, close_flecs, refill_flecs};
#endif

const bench_row bench_plain_destroy = {.id = "plain.destroy",
                                       .unit = "ns/entity",
                                       .items = 100000,
                                       .threads = 1,
                                       .scalable = true,
                                       .set = BENCH_SCENE_SET,
                                       .ours = &ours,
                                       .peer = BENCH_IF_FLECS(flecs)};
