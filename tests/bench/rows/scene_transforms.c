// World transforms for a tree with four children a node, all of which have moved. Ours is a whole
// frame; flecs walks its `Parent` storage breadth first, and calls the scene module's own kernel.
#include "crowd.h"
#include "hierarchy/kernels.h"

#include <graft/graft.h>

enum { CHILDREN = 4 };

static gft_transform transform_of(uint32_t number) {
    return (gft_transform){
        crowd_velocity(number).value, gft_quat_from_axis(GFT_UP, (float)(number % 13)), {1, 1, 1}};
}

static gft_entity *nodes;

static void open_ours(void) {
    nodes = crowd_resize(nodes, sizeof *nodes);
    for (uint32_t i = 0; i < bench_items(); i++) {
        nodes[i] = gft_scene->spawn(NULL);
        *gft_get(nodes[i], gft_transform) = transform_of(i);
        gft_scene->set_parent(nodes[i], i ? nodes[(i - 1) / CHILDREN] : (gft_entity){0}, NULL);
    }
}

static void move_ours(void) {
    for (uint32_t i = 0; i < bench_items(); i++) {
        gft_get(nodes[i], gft_transform)->position.y += 1;
    }
}

static uint64_t close_ours(void) {
    uint64_t digest = 0;
    for (uint32_t i = 0; i < bench_items(); i++) {
        digest = gft_hash_add(
            digest, gft_hash_bytes(gft_read(nodes[i], gft_world_transform), sizeof(gft_affine)));
    }
    return digest;
}

static const bench_side ours = {"Graft", open_ours, bench_frame, close_ours, move_ours};

#ifdef BENCH_FLECS
#include <flecs.h>

static ecs_world_t *world;
static ecs_query_t *query;
static ecs_entity_t *ids;
static ECS_COMPONENT_DECLARE(gft_transform);
static ECS_COMPONENT_DECLARE(gft_affine);

static void open_flecs(void) {
    world = ecs_mini();
    ECS_COMPONENT_DEFINE(world, gft_transform);
    ECS_COMPONENT_DEFINE(world, gft_affine);
    ids = crowd_resize(ids, sizeof *ids);
    for (uint32_t i = 0; i < bench_items(); i++) {
        ids[i] = i ? ecs_new_w_parent(world, ids[(i - 1) / CHILDREN], NULL) : ecs_new(world);
        *ecs_ensure(world, ids[i], gft_transform) = transform_of(i);
        ecs_add(world, ids[i], gft_affine);
    }
    query = ecs_query(world, {.terms = {{.id = ecs_id(gft_affine)},
                                        {.id = ecs_id(gft_transform), .inout = EcsIn},
                                        {.id = ecs_id(EcsParent), .inout = EcsIn}},
                              .group_by = EcsParentDepth,
                              .flags = EcsQueryGroupByOrdered,
                              .cache_kind = EcsQueryCacheAuto});
}

static void move_flecs(void) {
    for (uint32_t i = 0; i < bench_items(); i++) {
        ecs_get_mut(world, ids[i], gft_transform)->position.y += 1;
    }
}

// A table holds one depth. Siblings lie together, so their parent is looked up once.
static void place_table(const ecs_iter_t *it, bool avx2) {
    gft_affine *matrices = ecs_field(it, gft_affine, 0);
    const gft_transform *transforms = ecs_field(it, gft_transform, 1);
    const EcsParent *parents = ecs_field(it, EcsParent, 2);
    ecs_entity_t parent = 0;
    const gft_affine *above = NULL;
    scene_child_batch batch;
    for (int32_t row = 0; row < it->count;) {
        uint32_t count = 0;
        for (; count < SCENE_BATCH_SIZE && row < it->count; count++, row++) {
            if (parents[row].value != parent) {
                parent = parents[row].value;
                above = ecs_get(world, parent, gft_affine);
            }
            batch.locals[count] = &transforms[row];
            batch.parents[count] = above;
            batch.worlds[count] = &matrices[row];
        }
        batch.count = count;
        scene_place_children(&batch, avx2);
    }
}

static void run_flecs(void) {
    const gft_transform *root = ecs_get(world, ids[0], gft_transform);
    *ecs_get_mut(world, ids[0], gft_affine) =
        gft_affine_make(root->position, root->rotation, root->scale);
    for (ecs_iter_t it = ecs_query_iter(world, query); ecs_query_next(&it);) {
        place_table(&it, gft_platform->has_avx2());
    }
}

static uint64_t close_flecs(void) {
    uint64_t digest = 0;
    for (uint32_t i = 0; i < bench_items(); i++) {
        digest = gft_hash_add(
            digest, gft_hash_bytes(ecs_get(world, ids[i], gft_affine), sizeof(gft_affine)));
    }
    ecs_query_fini(query);
    ecs_fini(world);
    return digest;
}

static const bench_side flecs = {"flecs", open_flecs, run_flecs, close_flecs, move_flecs};
#endif

const bench_row bench_scene_transforms = {.id = "scene.transforms",
                                          .unit = "ns/node",
                                          .items = 100000,
                                          .threads = 1,
                                          .set = BENCH_SCENE_SET,
                                          .scalable = true,
                                          .ours = &ours,
                                          .peer = BENCH_IF_FLECS(flecs)};
