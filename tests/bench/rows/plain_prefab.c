// Instances of a prefab of five entities, while its file is watched. flecs uses its `Parent`
// hierarchy, from which it prepares a spawner; its instances have no names or world transforms.
#include "crowd.h"
#include "workshop.h"

#include <graft/graft.h>

GFT_STRUCT(Armor, (float, health), (float, thickness));

enum { PARTS = 5 };

// The tank: a hull with a turret and two tracks, and a barrel on the turret.
static const struct {
    int parent;
    float height;
    float health; // 0 for a part with no armor
} parts[PARTS] = {{-1, 1, 100}, {0, 2, 50}, {1, 3, 0}, {0, 4, 20}, {0, 5, 20}};

static void make_set(const char *folder) {
    (void)folder;
    workshop_shell("echo '{\"modules\": [\"memory\", \"resource\", \"ecs\", \"scene\"], "
                   "\"content\": [\".\"]}' > graft.json");
    FILE *file = fopen(workshop_path("tank.prefab.json").text, "w");
    GFT_ASSERT(file);
    (void)fputs("{\"entities\": [", file);
    for (int i = 0; i < PARTS; i++) {
        (void)fprintf(file, "%s{\"name\": \"part%d\", \"transform\": {\"position\": [0, %g, 0]}",
                      i ? ", " : "", i, (double)parts[i].height);
        if (parts[i].parent >= 0) {
            (void)fprintf(file, ", \"parent\": \"#%d\"", parts[i].parent + 1);
        }
        if (parts[i].health > 0) {
            (void)fprintf(file, ", \"Armor\": {\"health\": %g}", (double)parts[i].health);
        }
        (void)fputs("}", file);
    }
    GFT_ASSERT(fputs("]}\n", file) >= 0 && fclose(file) == 0);
}

static uint64_t digest_of(const gft_transform *place, const Armor *armor, uint64_t children) {
    return gft_hash_add(gft_hash_add(children, gft_hash_bytes(place, sizeof *place)),
                        armor ? gft_hash_bytes(armor, sizeof *armor) : 0);
}

static gft_entity *tanks;

static void open_ours(void) {
    tanks = crowd_resize(tanks, sizeof *tanks);
    memset(tanks, 0, bench_items() * sizeof *tanks);
    gft_scene_file_load("tank.prefab.json");
}

static void clear_ours(void) {
    for (uint32_t i = bench_items(); i-- > 0;) {
        gft_scene->destroy(tanks[i]);
    }
    bench_frame();
}

static void run_ours(void) {
    for (uint32_t i = 0, count = bench_items(); i < count; i++) {
        tanks[i] = gft_scene->instantiate("tank.prefab.json");
    }
}

static uint64_t digest_ours(gft_entity entity) {
    uint64_t children = 0;
    for (gft_entity child = {0};
         child = gft_scene->next_child(entity, child), !gft_is_null(child);) {
        children += digest_ours(child);
    }
    return digest_of(gft_read(entity, gft_transform), gft_read(entity, Armor), children);
}

static uint64_t close_ours(void) {
    uint64_t digest = 0;
    for (uint32_t i = 0; i < bench_items(); i++) {
        digest += digest_ours(tanks[i]);
    }
    return digest;
}

static const bench_side ours = {"Graft", open_ours, run_ours, close_ours, clear_ours};

#ifdef BENCH_FLECS
#include "flecs_types.h"

static ecs_world_t *world;
static ecs_entity_t prefab, *ids;
static ECS_COMPONENT_DECLARE(gft_transform);
static ECS_COMPONENT_DECLARE(Armor);

static void open_flecs(void) {
    world = ecs_mini();
    ecs_id(gft_transform) = flecs_component_like(world, gft_type_of(gft_transform));
    ecs_id(Armor) = flecs_component_like(world, gft_type_of(Armor));
    ecs_entity_t made[PARTS];
    for (int i = 0; i < PARTS; i++) {
        made[i] = ecs_new_w_id(world, EcsPrefab);
        if (parts[i].parent >= 0) {
            ecs_set(world, made[i], EcsParent, {made[parts[i].parent]});
        }
        ecs_set(world, made[i], gft_transform, {{0, parts[i].height, 0}, {0, 0, 0, 1}, {1, 1, 1}});
        if (parts[i].health > 0) {
            ecs_set(world, made[i], Armor, {parts[i].health, 0});
        }
    }
    prefab = made[0];
    ids = crowd_resize(ids, sizeof *ids);
    memset(ids, 0, bench_items() * sizeof *ids);
}

static void clear_flecs(void) {
    for (uint32_t i = bench_items(); i-- > 0 && ids[i];) {
        ecs_delete(world, ids[i]);
    }
}

static void run_flecs(void) {
    for (uint32_t i = 0, count = bench_items(); i < count; i++) {
        ids[i] = ecs_new_w_pair(world, EcsIsA, prefab);
    }
}

static uint64_t digest_flecs(ecs_entity_t entity) {
    uint64_t children = 0;
    for (ecs_iter_t it = ecs_children(world, entity); ecs_children_next(&it);) {
        for (int i = 0; i < it.count; i++) {
            children += digest_flecs(it.entities[i]);
        }
    }
    return digest_of(ecs_get(world, entity, gft_transform), ecs_get(world, entity, Armor),
                     children);
}

static uint64_t close_flecs(void) {
    uint64_t digest = 0;
    for (uint32_t i = 0; i < bench_items(); i++) {
        digest += digest_flecs(ids[i]);
    }
    ecs_fini(world);
    return digest;
}

static const bench_side flecs = {"flecs", open_flecs, run_flecs, close_flecs, clear_flecs};
#endif

const bench_row bench_plain_prefab = {.id = "plain.prefab",
                                      .unit = "ns/instance",
                                      .items = 20000,
                                      .threads = 1,
                                      .scalable = true,
                                      .make_set = make_set,
                                      .ours = &ours,
                                      .peer = BENCH_IF_FLECS(flecs)};
