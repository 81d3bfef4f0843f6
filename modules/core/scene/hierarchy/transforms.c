// World transforms. First the transforms that have changed become matrices, block by block; then
// the matrices of what has moved are multiplied by their parents', one depth at a time.
#include "hierarchy.h"

#include <graft/jobs.h>
#include <graft/platform.h>

#include <stdatomic.h>

enum { NODES_PER_JOB = 1024 };

// Gives a world transform to each entity that has a transform, and takes it from the others.
static void pair_components(void) {
    const gft_term lacking[] = {GFT_TERM(WITH, gft_transform),
                                GFT_TERM(WITHOUT, gft_world_transform)};
    const gft_term surplus[] = {GFT_TERM(WITHOUT, gft_transform),
                                GFT_TERM(WITH, gft_world_transform)};
    // When a block's last entity leaves, the others stay where they are. A table that this makes
    // may shift the query's list, which only has one visited again.
    gft_query query = gft_ecs->query(lacking, GFT_COUNT(lacking));
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        for (uint32_t row = block.count; row-- > 0;) {
            gft_add(block.entities[row], gft_world_transform);
        }
    }
    query = gft_ecs->query(surplus, GFT_COUNT(surplus));
    gft_ecs->defer();
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        for (uint32_t row = 0; row < block.count; row++) {
            gft_remove(block.entities[row], gft_world_transform);
        }
    }
    gft_ecs->apply();
}

typedef struct propagation {
    bool avx2;
    atomic_bool moved;                // whether any node has moved
    const gft_time *time;             // NULL unless motion is interpolated
    const scene_level_entry *entries; // of the level in hand
} propagation;

static void make_block(const gft_block *block, void *context) {
    propagation *work = context;
    gft_world_transform *worlds = gft_column(block, gft_world_transform, 0);
    const gft_transform *transforms = gft_column(block, gft_transform, 1);
    scene_make_matrices(worlds, transforms, block->count, work->avx2);
    for (uint32_t row = 0; work->time && row < block->count; row++) {
        scene_interpolate(block->entities[row], &transforms[row], work->time, &worlds[row].matrix);
    }
    scene_matrix_ref *matrices = scene->hierarchy.matrices.items;
    const uint32_t matrix_count = scene->hierarchy.matrices.count, pass = scene->hierarchy.pass;
    bool moved = false;
    for (uint32_t row = 0; row < block->count; row++) {
        const uint32_t number = block->entities[row].index + 1;
        if (number < matrix_count) {
            matrices[number] = (scene_matrix_ref){&worlds[row].matrix, pass, false};
            moved = true;
        }
    }
    if (moved) {
        atomic_store_explicit(&work->moved, true, memory_order_relaxed);
    }
}

static void multiply_range(gft_range range, void *context) {
    const propagation *work = context;
    scene_multiply_by_parents(work->entries + range.begin, range.end - range.begin, work->avx2);
}

static void multiply_levels(propagation *work) {
    for (uint32_t depth = 0; depth < scene->hierarchy.levels.count; depth++) {
        const uint32_t count = scene->hierarchy.levels.items[depth].entries.count;
        work->entries = scene->hierarchy.levels.items[depth].entries.items;
        if (count == 0) {
            return;
        }
        if (count <= NODES_PER_JOB) {
            multiply_range((gft_range){.end = count}, work);
        } else {
            gft_jobs->parallel_for(count, NODES_PER_JOB, multiply_range, work);
        }
    }
}

// The ECS checkpoint from which changed transforms are propagated. With interpolation, what moved
// in the last fixed step needs a new matrix in each frame until the next step, and once more then.
static uint64_t checkpoint_to_follow(const gft_time *time) {
    const uint64_t since = time ? scene->hierarchy.settled : scene->hierarchy.propagated;
    if (!time || time->step != scene->hierarchy.propagated_step) {
        scene->hierarchy.settled = scene->hierarchy.propagated;
    }
    scene->hierarchy.propagated_step = time ? time->step : 0;
    return since;
}

static void propagate(void) {
    const bool reshaped = scene->hierarchy.paired_version != gft_ecs->version();
    if (reshaped) {
        pair_components();
        scene->hierarchy.paired_version = gft_ecs->version();
    }
    propagation work = {.avx2 = gft_platform->has_avx2(),
                        .moved = reshaped || scene->hierarchy.reparented.count ||
                                 scene->hierarchy.needs_rebuild,
                        .time = scene_interpolates() ? gft_frame->time() : NULL};
    if (!scene_levels_update()) {
        gft_log_error("out of memory for the hierarchy; world transforms stay as they were");
        return;
    }
    const gft_term terms[] = {GFT_TERM(WRITE, gft_world_transform), GFT_TERM(READ, gft_transform),
                              GFT_TERM(CHANGED, gft_transform)};
    if (!gft_ecs->parallel_each(gft_ecs->query(terms, GFT_COUNT(terms)),
                                checkpoint_to_follow(work.time), make_block, &work)) {
        return;
    }
    if (work.moved) {
        multiply_levels(&work);
    }
    scene->hierarchy.propagated = gft_ecs->checkpoint();
    scene->hierarchy.pass++;
}

GFT_OBSERVER(forget_matrix, REMOVE, gft_world_transform, world) {
    const uint32_t number = scene_node_of(entity);
    if (number != SCENE_TOP) {
        scene->hierarchy.matrices.items[number] =
            (scene_matrix_ref){.moved_in = scene->hierarchy.pass, .no_transform = true};
    }
}

void scene_attach_transforms(void) {
    gft_ecs->observe(&forget_matrix);
    gft_frame->hook(GFT_PHASE_TRANSFORMS, "transforms", propagate);
}
