// World transforms. First the rows whose transforms have changed are read, block by block: roots
// get their matrices there, and children are marked as stale. Then the children are placed.
#include "hierarchy.h"
#include "kernels.h"

#include <graft/memory.h>
#include <graft/platform.h>

// With more stale nodes than one in so many, it is quicker to look at every node than to list them.
enum { NODES_PER_STALE = 16, MIN_STALE_CAPACITY = 256 };

void scene_pair_transforms(void) {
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

// At most SCENE_BATCH_SIZE rows of a block.
typedef struct row_batch {
    const gft_entity *entities;
    const gft_transform *locals;
    gft_world_transform *worlds;
    uint32_t count;
} row_batch;

// Marks the rows that have a parent or children as stale, and returns how many have a parent. Of
// those that have only children, `parents` gets a bit each.
static uint32_t mark_rows(row_batch rows, bool is_restoring, uint32_t *children,
                          uint64_t *parents) {
    scene_matrix_ref *matrices = scene->hierarchy.matrices.items;
    const uint32_t limit = scene->hierarchy.matrices.count, pass = scene->hierarchy.pass;
    uint32_t count = 0;
    for (uint32_t row = 0; row < rows.count; row++) {
        const uint32_t number = rows.entities[row].index + 1;
        if (number >= limit || !(matrices[number].is_child || matrices[number].is_parent)) {
            continue;
        }
        scene_matrix_ref *own = &matrices[number];
        // A child that has no transform keeps the address of this matrix.
        own->moved = is_restoring || own->world != &rows.worlds[row].matrix;
        own->world = &rows.worlds[row].matrix;
        own->local = &rows.locals[row];
        own->visited_in = pass;
        own->no_transform = false;
        if (own->is_child) {
            children[count++] = number;
        } else {
            *parents |= (uint64_t)1 << row;
        }
    }
    return count;
}

static void make_local_matrices(const scene_pass *pass, row_batch rows, gft_world_transform *out) {
    scene_make_matrices(out, rows.locals, rows.count, pass->avx2);
    for (uint32_t row = 0; pass->time && row < rows.count; row++) {
        gft_transform blend;
        if (scene_interpolate(rows.entities[row], &rows.locals[row], pass->time, &blend)) {
            out[row].matrix = gft_affine_make(blend.position, blend.rotation, blend.scale);
        }
    }
}

// For rows among which are children or parents. Adds the parents that have moved to `stale`, which
// holds the `count` children, and returns its new count.
static uint32_t place_roots(const scene_pass *pass, row_batch rows, uint64_t parents,
                            uint32_t *stale, uint32_t count) {
    gft_world_transform made[SCENE_BATCH_SIZE];
    make_local_matrices(pass, rows, made);
    const uint32_t child_count = count;
    for (uint32_t row = 0, child = 0; row < rows.count; row++) {
        const uint32_t number = rows.entities[row].index + 1;
        if (child < child_count && stale[child] == number) {
            child++;
        } else if (parents >> row & 1) {
            scene_matrix_ref *own = scene_matrix_at(number);
            own->moved |= scene_matrices_differ(own->world, &made[row].matrix);
            rows.worlds[row] = made[row];
            stale[count] = number;
            count += own->moved;
        } else {
            rows.worlds[row] = made[row];
        }
    }
    return count;
}

static void read_block(const gft_block *block, void *context) {
    scene_pass *pass = context;
    gft_world_transform *worlds = gft_column(block, gft_world_transform, 0);
    const gft_transform *locals = gft_column(block, gft_transform, 1);
    for (uint32_t first = 0; first < block->count; first += SCENE_BATCH_SIZE) {
        const uint32_t left = block->count - first;
        const row_batch rows = {block->entities + first, locals + first, worlds + first,
                                left < SCENE_BATCH_SIZE ? left : SCENE_BATCH_SIZE};
        uint32_t stale[SCENE_BATCH_SIZE];
        uint64_t parents = 0;
        uint32_t count = scene->hierarchy.levels.count
                             ? mark_rows(rows, pass->is_restoring, stale, &parents)
                             : 0;
        if (count == 0 && !parents) {
            make_local_matrices(pass, rows, rows.worlds);
        } else if (count < rows.count) {
            count = place_roots(pass, rows, parents, stale, count);
        }
        scene_list_stale(pass, stale, count);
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
    scene->hierarchy.propagated_blend = time ? time->blend : 0;
    return since;
}

void scene_propagate(const gft_time *time, bool is_restoring) {
    scene_pass pass = {.avx2 = gft_platform->has_avx2(),
                       .is_restoring = is_restoring,
                       .time = scene_interpolates() ? time : NULL};
    if (scene->hierarchy.levels.count) {
        const uint32_t capacity =
            scene->hierarchy.nodes.count / NODES_PER_STALE + MIN_STALE_CAPACITY;
        pass.stale = gft_allocate(gft_memory->frame(), capacity * sizeof *pass.stale, 0);
        pass.stale_capacity = pass.stale ? capacity : 0;
    }
    if (!scene_levels_update(&pass)) {
        gft_log_error("out of memory for the hierarchy; world transforms stay as they were");
        return;
    }
    const gft_term terms[] = {GFT_TERM(WRITE, gft_world_transform), GFT_TERM(READ, gft_transform),
                              GFT_TERM(CHANGED, gft_transform)};
    if (!gft_ecs->parallel_each(gft_ecs->query(terms, GFT_COUNT(terms)),
                                checkpoint_to_follow(pass.time), read_block, &pass)) {
        scene->hierarchy.needs_rebuild = true;
        return;
    }
    scene_place_all_children(&pass);
    scene->hierarchy.propagated = gft_ecs->moment();
    scene->hierarchy.pass++;
}
