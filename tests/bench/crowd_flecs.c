// flecs's side of the crowd rows. It makes entities straight in their table, as Graft does.
#include "crowd.h"

#ifdef BENCH_FLECS
#include <flecs.h>

static ecs_world_t *world;
static ecs_table_t *table;
static ecs_entity_t *ids;
static uint64_t tally;
static ECS_COMPONENT_DECLARE(Position);
static ECS_COMPONENT_DECLARE(Velocity);
static ECS_COMPONENT_DECLARE(Burning);

static void open_empty(void) {
    world = ecs_mini();
    ecs_id(Position) = ecs_id(Velocity) = ecs_id(Burning) = 0;
    ECS_COMPONENT_DEFINE(world, Position);
    ECS_COMPONENT_DEFINE(world, Velocity);
    ECS_COMPONENT_DEFINE(world, Burning);
    table =
        ecs_table_add_id(world, ecs_table_add_id(world, NULL, ecs_id(Position)), ecs_id(Velocity));
    ids = crowd_resize(ids, sizeof *ids);
    memset(ids, 0, bench_items() * sizeof *ids);
    tally = 0;
}

static void create(void) {
    for (uint32_t i = 0, count = bench_items(); i < count; i++) {
        ids[i] = ecs_new_w_table(world, table);
        const ecs_record_t *record = ecs_record_find(world, ids[i]);
        *(Position *)ecs_record_get_by_column(record, 0, sizeof(Position)) = crowd.positions[i];
        *(Velocity *)ecs_record_get_by_column(record, 1, sizeof(Velocity)) = crowd.velocities[i];
    }
}

static void bulk(void) {
    void *data[] = {crowd.positions, crowd.velocities};
    const ecs_bulk_desc_t desc = {
        .count = (int32_t)bench_items(), .ids = {ecs_id(Position), ecs_id(Velocity)}, .data = data};
    memcpy(ids, ecs_bulk_init(world, &desc), bench_items() * sizeof *ids);
}

static bool is_alive(uint32_t number) {
    return ids[number] && ecs_is_alive(world, ids[number]);
}

static void clear(void) {
    for (uint32_t i = bench_items(); i-- > 0;) {
        if (is_alive(i)) {
            ecs_delete(world, ids[i]);
        }
    }
}

static void refill(void) {
    clear();
    create();
}

static void open_full(void) {
    open_empty();
    create();
}

static void destroy(void) {
    for (uint32_t i = 1, count = bench_items(); i < count; i++) {
        ecs_delete(world, ids[crowd.shuffled[i]]);
    }
}

static void toggle(void) {
    const uint32_t count = bench_items();
    for (uint32_t i = 0; i < count; i++) {
        ecs_ensure(world, ids[i], Burning)->heat = 7;
    }
    for (uint32_t i = 1; i < count; i++) {
        ecs_remove(world, ids[i], Burning);
    }
}

static void get(void) {
    uint64_t sum = 0;
    for (uint32_t i = 0, count = bench_items(); i < count; i++) {
        sum += (uint32_t)ecs_get(world, ids[crowd.shuffled[i]], Position)->value.x;
    }
    tally += sum;
}

static uint64_t finish(void) {
    uint64_t digest = tally;
    for (uint32_t i = 0; i < bench_items(); i++) {
        if (is_alive(i)) {
            digest =
                crowd_digest(digest, ecs_get(world, ids[i], Position),
                             ecs_get(world, ids[i], Velocity), ecs_get(world, ids[i], Burning));
        }
    }
    ecs_fini(world);
    return digest;
}

const bench_side flecs_crowd[CROWD_WORKS] = {
    [CROWD_CREATE] = {"flecs", open_empty, create, finish, clear},
    [CROWD_BULK] = {"flecs", open_empty, bulk, finish, clear},
    [CROWD_DESTROY] = {"flecs", open_empty, destroy, finish, refill},
    [CROWD_TOGGLE] = {"flecs", open_full, toggle, finish, NULL},
    [CROWD_GET] = {"flecs", open_full, get, finish, NULL},
    [CROWD_MEMORY] = {"flecs", open_empty, create, finish, NULL},
};
#endif
