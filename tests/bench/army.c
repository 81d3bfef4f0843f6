// The sides of the rows that save, open and load a world. Each entity has a transform and two
// components of a game's, with 17 floats that need all their digits.
#include "army.h"

#include "workshop.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

GFT_STRUCT(March, (gft_vec3, velocity), (float, turn_rate));
GFT_STRUCT(Vitals, (float, health), (float, stamina), (float, morale), (int, level));

typedef struct soldier {
    gft_transform transform;
    March march;
    Vitals vitals;
} soldier;

// None is near zero, since flecs writes only ten decimal places.
static float away_from_zero(gft_random *random, float most) {
    const float size = gft_random_float(random, most / 10, most);
    return gft_random_chance(random, 0.5f) ? size : -size;
}

static gft_vec3 random_vector(gft_random *random, float most) {
    const float x = away_from_zero(random, most), y = away_from_zero(random, most);
    return (gft_vec3){x, y, away_from_zero(random, most)};
}

static soldier soldier_of(uint32_t number) {
    gft_random random = gft_random_seeded(number);
    const gft_vec3 axis = random_vector(&random, 1);
    soldier made = {.transform.rotation =
                        gft_quat_normalize((gft_quat){axis.x, axis.y, axis.z, 1})};
    made.transform.position = random_vector(&random, 500);
    made.transform.scale = random_vector(&random, 2);
    made.march.velocity = random_vector(&random, 10);
    made.march.turn_rate = away_from_zero(&random, 3);
    const gft_vec3 vitals = random_vector(&random, 100);
    made.vitals = (Vitals){vitals.x, vitals.y, vitals.z, gft_random_int(&random, 1, 60)};
    return made;
}

// A world's digest is the sum of these, so that the order of its entities does not matter.
static uint64_t digest_of(const gft_transform *transform, const March *march,
                          const Vitals *vitals) {
    const soldier whole = {*transform, *march, *vitals};
    return gft_hash_bytes(&whole, sizeof whole);
}

// So that the memory which making a file takes is not this process's to use again.
static void in_another_process(void (*first)(void), void (*second)(void)) {
    const pid_t child = fork();
    if (child == 0) {
        first();
        second();
        _exit(0);
    }
    int status = 1;
    GFT_ASSERT(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

void army_make_set(const char *folder) {
    (void)folder;
    workshop_shell("cp '%s' graft.json", BENCH_SCENE_SET);
}

static void spawn_ours(void) {
    for (uint32_t i = 0; i < bench_items(); i++) {
        const soldier made = soldier_of(i);
        const gft_entity entity = gft_scene->spawn(NULL);
        *gft_get(entity, gft_transform) = made.transform;
        *gft_add(entity, March) = made.march;
        *gft_add(entity, Vitals) = made.vitals;
    }
    bench_frame();
}

static void save_ours(void) {
    GFT_ASSERT(gft_scene->save(workshop_path("army.save").text, NULL));
}

static void open_ours(void) {
    GFT_ASSERT(gft_scene->open_save(workshop_path("army.save").text, NULL));
}

static void empty_ours(void) {
    gft_destroy_all(March);
    bench_frame();
}

static uint64_t digest_ours(void) {
    const gft_term terms[] = {GFT_TERM(READ, gft_transform), GFT_TERM(READ, March),
                              GFT_TERM(READ, Vitals)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    uint64_t digest = 0;
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        for (uint32_t row = 0; row < block.count; row++) {
            digest +=
                digest_of(gft_column(&block, gft_transform, 0) + row,
                          gft_column(&block, March, 1) + row, gft_column(&block, Vitals, 2) + row);
        }
    }
    return digest;
}

static uint64_t digest_our_file(void) {
    empty_ours();
    open_ours();
    return digest_ours();
}

static void prepare_our_save(void) {
    in_another_process(spawn_ours, save_ours);
}

static void dump_ours(void) {
    GFT_ASSERT(gft_scene->dump(workshop_path("army.scene.json").text, NULL));
}

static gft_scene_file loaded;

static void prepare_our_scene(void) {
    in_another_process(spawn_ours, dump_ours);
    loaded = (gft_scene_file){0};
}

static void load_ours(void) {
    loaded = gft_scene->load("army.scene.json");
}

// The parsed file must be gone too, or the next load would not read it.
static void unload_ours(void) {
    gft_scene->unload(loaded);
    for (int frame = 0; frame < 2; frame++) {
        gft_resource->trim();
        bench_frame();
    }
    GFT_ASSERT(!gft_resource_has_loaded(gft_handle_of(loaded)));
}

const bench_side army_save = {"Graft", spawn_ours, save_ours, digest_our_file, NULL};
const bench_side army_open = {"Graft", prepare_our_save, open_ours, digest_ours, empty_ours};
const bench_side army_load = {"Graft", prepare_our_scene, load_ours, digest_ours, unload_ours};

#ifdef BENCH_FLECS
#include <flecs.h>

static ecs_world_t *world;
static ECS_COMPONENT_DECLARE(gft_transform);
static ECS_COMPONENT_DECLARE(March);
static ECS_COMPONENT_DECLARE(Vitals);

// Vectors are inline arrays, which flecs writes as Graft does, and reads quicker than structs.
static void create_flecs(void) {
    world = ecs_mini();
    ECS_IMPORT(world, FlecsMeta);
    ECS_COMPONENT_DEFINE(world, gft_transform);
    ECS_COMPONENT_DEFINE(world, March);
    ECS_COMPONENT_DEFINE(world, Vitals);
    const ecs_entity_t real = ecs_id(ecs_f32_t);
    ecs_struct(world, {.entity = ecs_id(gft_transform),
                       .members = {{.name = "position", .type = real, .count = 3},
                                   {.name = "rotation", .type = real, .count = 4},
                                   {.name = "scale", .type = real, .count = 3}}});
    ecs_struct(world, {.entity = ecs_id(March),
                       .members = {{.name = "velocity", .type = real, .count = 3},
                                   {.name = "turn_rate", .type = real}}});
    ecs_struct(world, {.entity = ecs_id(Vitals),
                       .members = {{.name = "health", .type = real},
                                   {.name = "stamina", .type = real},
                                   {.name = "morale", .type = real},
                                   {.name = "level", .type = ecs_id(ecs_i32_t)}}});
}

static void spawn_flecs(void) {
    create_flecs();
    for (uint32_t i = 0; i < bench_items(); i++) {
        const soldier made = soldier_of(i);
        const ecs_entity_t entity = ecs_new(world);
        ecs_set_ptr(world, entity, gft_transform, &made.transform);
        ecs_set_ptr(world, entity, March, &made.march);
        ecs_set_ptr(world, entity, Vitals, &made.vitals);
    }
}

static void save_flecs(void) {
    char *text = ecs_world_to_json(world, NULL);
    GFT_ASSERT(text &&
               gft_platform->write_file(workshop_path("army.json").text, gft_bytes_of(text), NULL));
    ecs_os_free(text);
}

static void open_flecs(void) {
    gft_file file;
    GFT_ASSERT(
        gft_platform->read_file(workshop_path("army.json").text, (gft_allocator){0}, &file, NULL) &&
        ecs_world_from_json(world, (const char *)file.data, NULL));
    gft_file_free(&file);
}

static void empty_flecs(void) {
    ecs_fini(world);
    create_flecs();
}

static uint64_t digest_flecs(void) {
    uint64_t digest = 0;
    for (ecs_iter_t it = ecs_each(world, March); ecs_each_next(&it);) {
        for (int32_t row = 0; row < it.count; row++) {
            const ecs_entity_t entity = it.entities[row];
            digest += digest_of(ecs_get(world, entity, gft_transform),
                                ecs_get(world, entity, March), ecs_get(world, entity, Vitals));
        }
    }
    ecs_fini(world);
    return digest;
}

static uint64_t digest_flecs_file(void) {
    empty_flecs();
    open_flecs();
    return digest_flecs();
}

static void prepare_flecs_file(void) {
    in_another_process(spawn_flecs, save_flecs);
    create_flecs();
}

const bench_side army_save_flecs = {"flecs", spawn_flecs, save_flecs, digest_flecs_file, NULL};
const bench_side army_open_flecs = {"flecs", prepare_flecs_file, open_flecs, digest_flecs,
                                    empty_flecs};
#endif
