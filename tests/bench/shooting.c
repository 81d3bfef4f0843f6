// Both sides of the shooting rows. Each runs whole frames.
#include "shooting.h"

#include "crowd.h"

#include <graft/graft.h>

enum { SHOT_STEPS = 10 };

GFT_STRUCT(Gun, (gft_vec3, muzzle), (gft_vec3, aim));
GFT_STRUCT(Shot, (gft_vec3, velocity), (int, steps_left, SHOT_STEPS));

static Gun gun_of(uint32_t number) {
    return (Gun){{(float)number, 1, 0}, crowd_velocity(number).value};
}

// Digests are summed, since the two sides keep their rows in different orders.
static uint64_t digest_of(gft_vec3 position, const Shot *shot) {
    return gft_hash_add(gft_hash_bytes(&position, sizeof position),
                        gft_hash_bytes(shot, sizeof *shot));
}

GFT_SYSTEM(fire, read(Gun, gun)) {
    const gft_entity shot = gft_ecs->create();
    gft_add(shot, Position)->value = gun->muzzle;
    gft_add(shot, Shot)->velocity = gun->aim;
}

GFT_SYSTEM(expire, write(Shot, shot)) {
    if (--shot->steps_left == 0) {
        gft_ecs->destroy(entity);
    }
}

GFT_SYSTEM(fire_spawned, read(Gun, gun)) {
    const gft_entity shot = gft_scene->spawn("bullet");
    gft_get(shot, gft_transform)->position = gun->muzzle;
    gft_add(shot, Shot)->velocity = gun->aim;
}

GFT_SYSTEM(expire_spawned, write(Shot, shot)) {
    if (--shot->steps_left == 0) {
        gft_scene->destroy(entity);
    }
}

static void open_with(const gft_system *firing, const gft_system *expiring) {
    for (uint32_t i = 0; i < bench_items(); i++) {
        *gft_add(gft_ecs->create(), Gun) = gun_of(i);
    }
    gft_ecs->system(firing);
    gft_ecs->system(expiring);
    for (int step = 0; step < SHOT_STEPS; step++) {
        bench_frame();
    }
}

static void open_bare(void) {
    open_with(&fire, &expire);
}

static void open_spawned(void) {
    open_with(&fire_spawned, &expire_spawned);
}

static uint64_t close_ours(void) {
    const gft_term terms[] = {GFT_TERM(READ, Shot), GFT_TERM(MAYBE_READ, Position),
                              GFT_TERM(MAYBE_READ, gft_transform)};
    const gft_query shots = gft_ecs->query(terms, GFT_COUNT(terms));
    uint64_t digest = 0;
    for (gft_block block = {0}; gft_ecs->next(shots, &block);) {
        const Position *positions = gft_column(&block, Position, 1);
        const gft_transform *transforms = gft_column(&block, gft_transform, 2);
        for (uint32_t row = 0; row < block.count; row++) {
            digest += digest_of(positions ? positions[row].value : transforms[row].position,
                                gft_column(&block, Shot, 0) + row);
        }
    }
    return digest;
}

const bench_side graft_shooting[SHOOTING_WORKS] = {
    [SHOOTING_BARE] = {"Graft", open_bare, bench_frame, close_ours, NULL},
    [SHOOTING_SPAWNED] = {"Graft", open_spawned, bench_frame, close_ours, NULL},
};

#ifdef BENCH_FLECS
#include "flecs_types.h"

static ecs_world_t *world;
static ECS_COMPONENT_DECLARE(Gun);
static ECS_COMPONENT_DECLARE(Shot);
static ECS_COMPONENT_DECLARE(Position);
static ECS_COMPONENT_DECLARE(gft_transform);

static void fire_flecs(ecs_iter_t *it) {
    const Gun *guns = ecs_field(it, Gun, 0);
    for (int i = 0; i < it->count; i++) {
        const ecs_entity_t shot = ecs_new(it->world);
        ecs_set(it->world, shot, Position, {guns[i].muzzle});
        ecs_set(it->world, shot, Shot, {guns[i].aim, SHOT_STEPS});
    }
}

static void fire_flecs_with_transform(ecs_iter_t *it) {
    const Gun *guns = ecs_field(it, Gun, 0);
    for (int i = 0; i < it->count; i++) {
        const ecs_entity_t shot = ecs_new(it->world);
        ecs_set(it->world, shot, gft_transform, {guns[i].muzzle, {0, 0, 0, 1}, {1, 1, 1}});
        ecs_set(it->world, shot, Shot, {guns[i].aim, SHOT_STEPS});
    }
}

static void expire_flecs(ecs_iter_t *it) {
    Shot *shots = ecs_field(it, Shot, 0);
    for (int i = 0; i < it->count; i++) {
        if (--shots[i].steps_left == 0) {
            ecs_delete(it->world, it->entities[i]);
        }
    }
}

static void add_system(ecs_iter_action_t run, ecs_entity_t component) {
    ecs_system(world, {.phase = EcsOnUpdate, .query.terms = {{.id = component}}, .callback = run});
}

static void run_flecs(void) {
    ecs_progress(world, 1.0f / GFT_STEPS_PER_SECOND);
}

static void open_flecs_with(ecs_iter_action_t firing) {
    world = ecs_init();
    ecs_id(Gun) = flecs_component_like(world, gft_type_of(Gun));
    ecs_id(Shot) = flecs_component_like(world, gft_type_of(Shot));
    ecs_id(Position) = flecs_component_like(world, gft_type_of(Position));
    ecs_id(gft_transform) = flecs_component_like(world, gft_type_of(gft_transform));
    for (uint32_t i = 0; i < bench_items(); i++) {
        const Gun gun = gun_of(i);
        ecs_set_ptr(world, ecs_new(world), Gun, &gun);
    }
    add_system(firing, ecs_id(Gun));
    add_system(expire_flecs, ecs_id(Shot));
    for (int step = 0; step < SHOT_STEPS; step++) {
        run_flecs();
    }
}

static void open_flecs_bare(void) {
    open_flecs_with(fire_flecs);
}

static void open_flecs_with_transform(void) {
    open_flecs_with(fire_flecs_with_transform);
}

static uint64_t close_flecs(void) {
    uint64_t digest = 0;
    for (ecs_iter_t it = ecs_each(world, Shot); ecs_each_next(&it);) {
        for (int i = 0; i < it.count; i++) {
            const Position *position = ecs_get(world, it.entities[i], Position);
            const gft_transform *transform = ecs_get(world, it.entities[i], gft_transform);
            digest += digest_of(position ? position->value : transform->position,
                                ecs_field(&it, Shot, 0) + i);
        }
    }
    ecs_fini(world);
    return digest;
}

const bench_side flecs_shooting[SHOOTING_WORKS] = {
    [SHOOTING_BARE] = {"flecs", open_flecs_bare, run_flecs, close_flecs, NULL},
    [SHOOTING_SPAWNED] = {"flecs", open_flecs_with_transform, run_flecs, close_flecs, NULL},
};
#endif
