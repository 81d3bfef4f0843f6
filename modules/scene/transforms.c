// World transforms. First every entity's own transform becomes a matrix, table by table; then the
// children's matrices are multiplied by their parents', one depth at a time.
#include "stage.h"

#include <graft/jobs.h>
#include <graft/platform.h>

enum { LINKS_PER_JOB = 1024 };

// Gives a world transform to each entity that has a transform, and takes it from the others.
static void pair_components(void) {
    const gft_term lacking[] = {GFT_TERM(WITH, gft_transform),
                                GFT_TERM(WITHOUT, gft_world_transform)};
    const gft_term surplus[] = {GFT_TERM(WITHOUT, gft_transform),
                                GFT_TERM(WITH, gft_world_transform)};
    gft_ecs->defer();
    gft_query query = gft_ecs->query(lacking, GFT_COUNT(lacking));
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        for (uint32_t row = block.count; row-- > 0;) {
            gft_add(block.entities[row], gft_world_transform);
        }
    }
    query = gft_ecs->query(surplus, GFT_COUNT(surplus));
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        for (uint32_t row = block.count; row-- > 0;) {
            gft_remove(block.entities[row], gft_world_transform);
        }
    }
    gft_ecs->apply();
}

static bool link_children(uint32_t parent, const gft_affine *matrix) {
    const scene_node *nodes = stage->nodes.items;
    for (uint32_t child = nodes[parent].first_child; child; child = nodes[child].next) {
        if (parent == SCENE_TOP && !nodes[child].first_child) {
            continue;
        }
        gft_world_transform *world = gft_get(nodes[child].entity, gft_world_transform);
        const scene_link link = {world ? &world->matrix : NULL, matrix, child};
        if (!gft_array_push(&stage->links, link)) {
            return false;
        }
    }
    return true;
}

static bool link_levels(void) {
    stage->links.count = 0;
    stage->level_ends.count = 0;
    if (stage->nodes.count && !link_children(SCENE_TOP, NULL)) {
        return false;
    }
    for (uint32_t i = 0; i < stage->links.count;) {
        const uint32_t end = stage->links.count;
        if (!gft_array_push(&stage->level_ends, end)) {
            return false;
        }
        for (; i < end; i++) {
            const scene_link link = stage->links.items[i];
            if (!link_children(link.node, link.world ? link.world : link.parent)) {
                return false;
            }
        }
    }
    return true;
}

static void make_block(const gft_block *block, void *context) {
    const bool *avx2 = context;
    scene_make_matrices(gft_column(block, gft_world_transform, 0),
                        gft_column(block, gft_transform, 1), block->count, *avx2);
}

typedef struct level {
    const scene_link *links;
    bool avx2;
} level;

static void join_range(gft_range range, void *context) {
    const level *work = context;
    scene_join_matrices(work->links + range.begin, range.end - range.begin, work->avx2);
}

void scene_propagate(void) {
    if (!stage->linked || stage->linked_version != gft_ecs->version()) {
        pair_components();
        scene_prune();
        stage->linked = link_levels();
        stage->linked_version = gft_ecs->version();
    }
    if (!stage->linked) {
        gft_log_error("out of memory for the hierarchy; world transforms stay as they were");
        return;
    }
    bool avx2 = gft_platform->has_avx2();
    const gft_term terms[] = {GFT_TERM(WRITE, gft_world_transform), GFT_TERM(READ, gft_transform)};
    gft_ecs->parallel_each(gft_ecs->query(terms, GFT_COUNT(terms)), 0, make_block, &avx2);
    for (uint32_t depth = 1; depth < stage->level_ends.count; depth++) {
        const uint32_t begin = stage->level_ends.items[depth - 1];
        const uint32_t count = stage->level_ends.items[depth] - begin;
        level work = {stage->links.items + begin, avx2};
        if (count <= LINKS_PER_JOB) {
            join_range((gft_range){.end = count}, &work);
        } else {
            gft_jobs->parallel_for(count, LINKS_PER_JOB, join_range, &work);
        }
    }
}
