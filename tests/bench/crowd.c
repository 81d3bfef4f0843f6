// Graft's side of the crowd rows.
#include "crowd.h"

#include <graft/graft.h>

#include <stdlib.h>

crowd_input crowd;
static gft_entity *entities;
static uint64_t tally;

void *crowd_resize(void *items, size_t item_size) {
    free(items);
    items = malloc(bench_items() * item_size);
    GFT_ASSERT(items);
    return memset(items, 0xff, bench_items() * item_size);
}

void crowd_make_input(void) {
    crowd.positions = crowd_resize(crowd.positions, sizeof *crowd.positions);
    crowd.velocities = crowd_resize(crowd.velocities, sizeof *crowd.velocities);
    crowd.shuffled = crowd_resize(crowd.shuffled, sizeof *crowd.shuffled);
    for (uint32_t i = 0; i < bench_items(); i++) {
        const uint32_t other = (uint32_t)(gft_hash_mix(i + 1) % (i + 1));
        crowd.shuffled[i] = crowd.shuffled[other];
        crowd.shuffled[other] = i;
        crowd.positions[i] = (Position){{(float)(i % 1000), 1, 2}};
        crowd.velocities[i] = crowd_velocity(i);
    }
}

static void open_empty(void) {
    crowd_make_input();
    entities = crowd_resize(entities, sizeof *entities);
    tally = 0;
}

static void create(void) {
    for (uint32_t i = 0, count = bench_items(); i < count; i++) {
        const gft_batch_column columns[] = {{gft_type_of(Position), &crowd.positions[i]},
                                            {gft_type_of(Velocity), &crowd.velocities[i]}};
        entities[i] = gft_ecs->create_with(columns, GFT_COUNT(columns));
    }
}

static void create_and_add(void) {
    for (uint32_t i = 0, count = bench_items(); i < count; i++) {
        const gft_entity entity = entities[i] = gft_ecs->create();
        gft_add(entity, Position)->value = crowd.positions[i].value;
        gft_add(entity, Velocity)->value = crowd.velocities[i].value;
    }
}

static void bulk(void) {
    const gft_batch_column columns[] = {{gft_type_of(Position), crowd.positions},
                                        {gft_type_of(Velocity), crowd.velocities}};
    gft_ecs->create_batch(&(gft_batch){.count = bench_items(),
                                       .columns = columns,
                                       .column_count = GFT_COUNT(columns),
                                       .entities = entities});
}

static void clear(void) {
    for (uint32_t i = bench_items(); i-- > 0;) {
        if (gft_ecs->alive(entities[i])) {
            gft_ecs->destroy(entities[i]);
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

static void open_sparse(void) {
    gft_ecs->make_sparse(gft_type_of(Burning));
    open_full();
}

static void destroy(void) {
    for (uint32_t i = 1, count = bench_items(); i < count; i++) {
        gft_ecs->destroy(entities[crowd.shuffled[i]]);
    }
}

static void toggle(void) {
    const uint32_t count = bench_items();
    for (uint32_t i = 0; i < count; i++) {
        gft_add(entities[i], Burning)->heat = 7;
    }
    for (uint32_t i = 1; i < count; i++) {
        gft_remove(entities[i], Burning);
    }
}

static void get(void) {
    uint64_t sum = 0;
    for (uint32_t i = 0, count = bench_items(); i < count; i++) {
        sum += (uint32_t)gft_read(entities[crowd.shuffled[i]], Position)->value.x;
    }
    tally += sum;
}

static uint64_t finish(void) {
    uint64_t digest = tally;
    for (uint32_t i = 0; i < bench_items(); i++) {
        if (gft_ecs->alive(entities[i])) {
            digest = crowd_digest(digest, gft_read(entities[i], Position),
                                  gft_read(entities[i], Velocity), gft_read(entities[i], Burning));
        }
    }
    return digest;
}

const bench_side graft_crowd[CROWD_WORKS] = {
    [CROWD_CREATE] = {"Graft", open_empty, create, finish, clear},
    [CROWD_BULK] = {"Graft", open_empty, bulk, finish, clear},
    [CROWD_DESTROY] = {"Graft", open_empty, destroy, finish, refill},
    [CROWD_TOGGLE] = {"Graft", open_full, toggle, finish, NULL},
    [CROWD_TOGGLE_SPARSE] = {"Graft", open_sparse, toggle, finish, NULL},
    [CROWD_GET] = {"Graft", open_full, get, finish, NULL},
    [CROWD_MEMORY] = {"Graft", open_empty, create, finish, NULL},
    [CROWD_ADD] = {"Graft", open_empty, create_and_add, finish, clear},
};
