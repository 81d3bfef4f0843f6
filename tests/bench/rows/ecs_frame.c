// A frame of seven systems that touch only their own row, on two threads. flecs runs them in its
// multithreaded pipeline, and calls the very same compiled kernels.
#include "crowd.h"

#include <graft/graft.h>

#include <stdlib.h>

GFT_STRUCT(Force, (gft_vec3, value, {0.5f, -9.8f, 0.25f}));
GFT_STRUCT(Life, (float, age), (float, health, 100));
GFT_STRUCT(Glow, (gft_vec4, value));

GFT_SYSTEM(accelerate, write(Velocity, v), read(Force, f)) {
    v->value = gft_vec3_add(v->value, gft_vec3_scale(f->value, dt));
}

GFT_SYSTEM(drag, write(Velocity, v)) {
    v->value = gft_vec3_scale(v->value, 1 - 0.1f * dt);
}

GFT_SYSTEM(travel, write(Position, p), read(Velocity, v)) {
    p->value = gft_vec3_add(p->value, gft_vec3_scale(v->value, dt));
}

GFT_SYSTEM(attract, write(Force, f), read(Position, p)) {
    f->value = gft_vec3_scale(p->value, -0.5f);
}

GFT_SYSTEM(age, write(Life, life)) {
    life->age += dt;
    life->health += dt;
}

GFT_SYSTEM(wear, write(Life, life), read(Velocity, v)) {
    life->health -= v->value.x * v->value.x * dt;
}

GFT_SYSTEM(shine, write(Glow, glow), read(Life, life)) {
    glow->value = (gft_vec4){life->health, life->age, glow->value.x, 1};
}

static const gft_system *const systems[] = {&accelerate, &drag, &travel, &attract,
                                            &age,        &wear, &shine};

enum { COMPONENTS = 5 };

static gft_batch_column columns[COMPONENTS];
static gft_entity *entities;

static void open_ours(void) {
    Velocity *velocities = crowd_resize(NULL, sizeof *velocities);
    for (uint32_t i = 0; i < bench_items(); i++) {
        velocities[i] = crowd_velocity(i);
    }
    free((void *)columns[0].values);
    columns[0] = (gft_batch_column){gft_type_of(Velocity), velocities};
    columns[1].type = gft_type_of(Position);
    columns[2].type = gft_type_of(Force);
    columns[3].type = gft_type_of(Life);
    columns[4].type = gft_type_of(Glow);
    entities = crowd_resize(entities, sizeof *entities);
    gft_ecs->create_batch(&(gft_batch){.count = bench_items(),
                                       .columns = columns,
                                       .column_count = COMPONENTS,
                                       .entities = entities});
    for (size_t i = 0; i < GFT_COUNT(systems); i++) {
        gft_ecs->system(systems[i]);
    }
}

static uint64_t digest_of(const void *(*read)(uint32_t number, int column)) {
    uint64_t digest = 0;
    for (uint32_t i = 0; i < bench_items(); i++) {
        for (int c = 0; c < COMPONENTS; c++) {
            digest = gft_hash_add(digest, gft_hash_bytes(read(i, c), columns[c].type->size));
        }
    }
    return digest;
}

static const void *read_ours(uint32_t number, int column) {
    return gft_ecs->read(entities[number], columns[column].type);
}

static uint64_t close_ours(void) {
    return digest_of(read_ours);
}

static const bench_side ours = {"Graft", open_ours, bench_frame, close_ours, NULL};

#ifdef BENCH_FLECS
#include "flecs_types.h"

static ecs_world_t *world;
static ecs_entity_t components[COMPONENTS];
static ecs_entity_t *ids;

static void run_system(ecs_iter_t *it) {
    const gft_system *system = it->ctx;
    gft_block block = {.count = (uint32_t)it->count, .dt = it->delta_time, .entities = entities};
    for (uint32_t i = 0; i < system->term_count; i++) {
        block.columns[i] = ecs_field_w_size(it, (*system->terms[i].type)->size, (int8_t)i);
    }
    (system->run_avx2 && gft_platform->has_avx2() ? system->run_avx2 : system->run)(&block);
}

static void add_system(const gft_system *system) {
    ecs_system_desc_t desc = {.entity =
                                  ecs_entity(world, {.add = ecs_ids(ecs_dependson(EcsOnUpdate))}),
                              .callback = run_system,
                              .ctx = (void *)system,
                              .multi_threaded = true};
    for (uint32_t i = 0; i < system->term_count; i++) {
        for (int c = 0; c < COMPONENTS; c++) {
            if (columns[c].type == *system->terms[i].type) {
                desc.query.terms[i].id = components[c];
            }
        }
        desc.query.terms[i].inout = system->terms[i].access == GFT_ACCESS_READ ? EcsIn : EcsInOut;
    }
    ecs_system_init(world, &desc);
}

static const void *read_flecs(uint32_t number, int column) {
    return ecs_get_id(world, ids[number], components[column]);
}

static void open_flecs(void) {
    world = ecs_init();
    ecs_bulk_desc_t bulk = {.count = (int32_t)bench_items()};
    for (int c = 0; c < COMPONENTS; c++) {
        bulk.ids[c] = components[c] = flecs_component_like(world, columns[c].type);
    }
    ids = crowd_resize(ids, sizeof *ids);
    memcpy(ids, ecs_bulk_init(world, &bulk), bench_items() * sizeof *ids);
    for (uint32_t i = 0; i < bench_items(); i++) {
        for (int c = 0; c < COMPONENTS; c++) {
            memcpy(ecs_get_mut_id(world, ids[i], components[c]), read_ours(i, c),
                   columns[c].type->size);
        }
    }
    for (size_t i = 0; i < GFT_COUNT(systems); i++) {
        add_system(systems[i]);
    }
    ecs_set_threads(world, 2);
}

static void run_flecs(void) {
    ecs_progress(world, 1.0f / GFT_STEPS_PER_SECOND);
}

static uint64_t close_flecs(void) {
    const uint64_t digest = digest_of(read_flecs);
    ecs_fini(world);
    return digest;
}

static const bench_side flecs = {"flecs", open_flecs, run_flecs, close_flecs, NULL};
#endif

const bench_row bench_ecs_frame = {.id = "ecs.frame",
                                   .unit = "ns/entity",
                                   .items = 1000000,
                                   .threads = 2,
                                   .scalable = true,
                                   .ours = &ours,
                                   .peer = BENCH_IF_FLECS(flecs)};
