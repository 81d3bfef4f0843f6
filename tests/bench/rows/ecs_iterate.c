// position += velocity * dt, for 100,000 entities spread over 256 archetypes. Ours is a system in a
// whole frame; flecs iterates a cached query, and calls the very same compiled kernel.
#include "crowd.h"

#include <graft/graft.h>

enum { ENTITIES = 100000, MARKS = 8 };

// An entity has the marks whose bits are set in its number.
#define DEFINE_MARK(number) GFT_TAG(Mark##number);
#define MARK_TYPE(number) gft_type_of(Mark##number),
#define EACH_MARK(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)
EACH_MARK(DEFINE_MARK)

GFT_SYSTEM(move, write(Position, p), read(Velocity, v)) {
    p->value = gft_vec3_add(p->value, gft_vec3_scale(v->value, dt));
}

static uint64_t add_to_digest(uint64_t digest, const Position *position) {
    return gft_hash_add(digest, gft_hash_bytes(position, sizeof *position));
}

static gft_entity *entities;

static void open_ours(void) {
    const gft_type *const marks[MARKS] = {EACH_MARK(MARK_TYPE)};
    entities = crowd_resize(entities, sizeof *entities);
    for (uint32_t i = 0; i < bench_items(); i++) {
        entities[i] = gft_ecs->create();
        gft_add(entities[i], Position);
        *gft_add(entities[i], Velocity) = crowd_velocity(i);
        for (uint32_t mark = 0; mark < MARKS; mark++) {
            if (i >> mark & 1) {
                gft_ecs->add(entities[i], marks[mark]);
            }
        }
    }
    gft_ecs->system(&move);
}

static uint64_t close_ours(void) {
    uint64_t digest = 0;
    for (uint32_t i = 0; i < bench_items(); i++) {
        digest = add_to_digest(digest, gft_get(entities[i], Position));
    }
    return digest;
}

static const bench_side ours = {"Graft", open_ours, bench_frame, close_ours, NULL};

#ifdef BENCH_FLECS
#include <flecs.h>

static ecs_world_t *world;
static ecs_query_t *query;
static ecs_entity_t position_id;
static ecs_entity_t *ids;

static void open_flecs(void) {
    ids = crowd_resize(ids, sizeof *ids);
    world = ecs_mini();
    ECS_COMPONENT(world, Position);
    ECS_COMPONENT(world, Velocity);
    position_id = ecs_id(Position);
    ecs_entity_t tags[MARKS];
    for (uint32_t mark = 0; mark < MARKS; mark++) {
        tags[mark] = ecs_new_low_id(world);
    }
    for (uint32_t i = 0; i < bench_items(); i++) {
        ids[i] = ecs_new(world);
        ecs_set(world, ids[i], Position, {{0, 0, 0}});
        ecs_set(world, ids[i], Velocity, {crowd_velocity(i).value});
        for (uint32_t mark = 0; mark < MARKS; mark++) {
            if (i >> mark & 1) {
                ecs_add_id(world, ids[i], tags[mark]);
            }
        }
    }
    query = ecs_query(world, {.terms = {{.id = ecs_id(Position)}, {.id = ecs_id(Velocity)}},
                              .cache_kind = EcsQueryCacheAuto});
}

static void run_flecs(void) {
    const gft_block_fn kernel =
        move.run_avx2 && gft_platform->has_avx2() ? move.run_avx2 : move.run;
    gft_block block = {.dt = 1.0f / GFT_STEPS_PER_SECOND, .entities = entities};
    for (ecs_iter_t it = ecs_query_iter(world, query); ecs_query_next(&it);) {
        block.count = (uint32_t)it.count;
        block.columns[0] = ecs_field(&it, Position, 0);
        block.columns[1] = ecs_field(&it, Velocity, 1);
        kernel(&block);
    }
}

static uint64_t close_flecs(void) {
    uint64_t digest = 0;
    for (uint32_t i = 0; i < bench_items(); i++) {
        digest = add_to_digest(digest, ecs_get_id(world, ids[i], position_id));
    }
    ecs_query_fini(query);
    ecs_fini(world);
    return digest;
}

static const bench_side flecs = {"flecs", open_flecs, run_flecs, close_flecs, NULL};
#endif

const bench_row bench_ecs_iterate = {.id = "ecs.iterate",
                                     .unit = "ns/entity",
                                     .items = ENTITIES,
                                     .threads = 1,
                                     .scalable = true,
                                     .ours = &ours,
                                     .peer = BENCH_IF_FLECS(flecs)};
