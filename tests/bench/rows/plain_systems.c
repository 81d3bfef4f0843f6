// 200 small systems over entities in 1,000 archetypes. Each system matches a quarter of them. One
// entity is made and destroyed in each frame, as in any game, so nothing can count on a still
// world.
#include "crowd.h"

#include <graft/graft.h>

enum { SYSTEMS = 200, ARCHETYPES = 1000, TRAITS = 10 };

GFT_STRUCT(Trait0, (float, value, 1));
GFT_STRUCT(Trait1, (float, value, 1));
GFT_STRUCT(Trait2, (float, value, 1));
GFT_STRUCT(Trait3, (float, value, 1));
GFT_STRUCT(Trait4, (float, value, 1));
GFT_STRUCT(Trait5, (float, value, 1));
GFT_STRUCT(Trait6, (float, value, 1));
GFT_STRUCT(Trait7, (float, value, 1));
GFT_STRUCT(Trait8, (float, value, 1));
GFT_STRUCT(Trait9, (float, value, 1));

static const gft_type *const *const traits[TRAITS] = {
    &gft_type_of(Trait0), &gft_type_of(Trait1), &gft_type_of(Trait2), &gft_type_of(Trait3),
    &gft_type_of(Trait4), &gft_type_of(Trait5), &gft_type_of(Trait6), &gft_type_of(Trait7),
    &gft_type_of(Trait8), &gft_type_of(Trait9)};

// The traits have one layout, so this serves every pair of them.
GFT_SYSTEM(follow, write(Trait0, own), read(Trait1, other)) {
    own->value += (other->value - own->value) * dt;
}

static uint32_t written_by(uint32_t system) {
    return system % TRAITS;
}

static uint32_t read_by(uint32_t system) {
    return (system + 1 + system / TRAITS % (TRAITS - 1)) % TRAITS;
}

static bool has_trait(uint32_t number, uint32_t trait) {
    return (number % ARCHETYPES + 1) >> trait & 1;
}

static Trait0 first_value(uint32_t number, uint32_t trait) {
    return (Trait0){(float)(gft_hash_add(number, trait) % 100)};
}

static uint64_t digest_of(const Trait0 *(*read)(uint32_t number, uint32_t trait)) {
    uint64_t digest = 0;
    for (uint32_t i = 0; i < bench_items(); i++) {
        for (uint32_t trait = 0; trait < TRAITS; trait++) {
            const Trait0 *value = read(i, trait);
            digest = gft_hash_add(digest, value ? gft_hash_bytes(value, sizeof *value) : 0);
        }
    }
    return digest;
}

static gft_entity *entities;

static void open_ours(void) {
    entities = crowd_resize(entities, sizeof *entities);
    for (uint32_t i = 0; i < bench_items(); i++) {
        entities[i] = gft_ecs->create();
        for (uint32_t trait = 0; trait < TRAITS; trait++) {
            const Trait0 value = first_value(i, trait);
            GFT_ASSERT(!has_trait(i, trait) || gft_ecs->set(entities[i], *traits[trait], &value));
        }
    }
    for (uint32_t i = 0; i < SYSTEMS; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "follow_%u", i);
        const gft_term terms[] = {{traits[written_by(i)], GFT_ACCESS_WRITE},
                                  {traits[read_by(i)], GFT_ACCESS_READ}};
        gft_system system = follow;
        system.name = name;
        system.terms = terms;
        gft_ecs->system(&system);
    }
}

static void run_ours(void) {
    const gft_entity passing = gft_ecs->create();
    gft_add(passing, Trait0);
    bench_frame();
    gft_ecs->destroy(passing);
}

static const Trait0 *read_ours(uint32_t number, uint32_t trait) {
    return gft_ecs->read(entities[number], *traits[trait]);
}

static uint64_t close_ours(void) {
    return digest_of(read_ours);
}

static const bench_side ours = {"Graft", open_ours, run_ours, close_ours, NULL};

#ifdef BENCH_FLECS
#include "flecs_types.h"

static ecs_world_t *world;
static ecs_entity_t components[TRAITS];
static ecs_entity_t *ids;

// A `run` function is quicker than a callback for each table.
static void follow_in_flecs(ecs_iter_t *it) {
    while (ecs_query_next(it)) {
        Trait0 *own = ecs_field(it, Trait0, 0);
        const Trait1 *other = ecs_field(it, Trait1, 1);
        for (int i = 0; i < it->count; i++) {
            follow_row(it->delta_time, (gft_entity){0}, own + i, other + i);
        }
    }
}

static void open_flecs(void) {
    world = ecs_init();
    for (uint32_t trait = 0; trait < TRAITS; trait++) {
        components[trait] = flecs_component_like(world, *traits[trait]);
    }
    ids = crowd_resize(ids, sizeof *ids);
    for (uint32_t i = 0; i < bench_items(); i++) {
        ids[i] = ecs_new(world);
        for (uint32_t trait = 0; trait < TRAITS; trait++) {
            const Trait0 value = first_value(i, trait);
            if (has_trait(i, trait)) {
                ecs_set_id(world, ids[i], components[trait], sizeof value, &value);
            }
        }
    }
    for (uint32_t i = 0; i < SYSTEMS; i++) {
        ecs_system(world, {.phase = EcsOnUpdate,
                           .query.terms = {{.id = components[written_by(i)], .inout = EcsInOut},
                                           {.id = components[read_by(i)], .inout = EcsIn}},
                           .run = follow_in_flecs});
    }
}

static void run_flecs(void) {
    const ecs_entity_t passing = ecs_new_w_id(world, components[0]);
    ecs_progress(world, 1.0f / GFT_STEPS_PER_SECOND);
    ecs_delete(world, passing);
}

static const Trait0 *read_flecs(uint32_t number, uint32_t trait) {
    return ecs_get_id(world, ids[number], components[trait]);
}

static uint64_t close_flecs(void) {
    const uint64_t digest = digest_of(read_flecs);
    ecs_fini(world);
    return digest;
}

static const bench_side flecs = {"flecs", open_flecs, run_flecs, close_flecs, NULL};
#endif

const bench_row bench_plain_systems = {.id = "plain.systems",
                                       .unit = "ns/entity",
                                       .items = 10000,
                                       .threads = 1,
                                       .scalable = true,
                                       .ours = &ours,
                                       .peer = BENCH_IF_FLECS(flecs)};
