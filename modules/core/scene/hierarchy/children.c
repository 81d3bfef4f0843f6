// The world matrices of children, one depth at a time. A node is placed again if it is stale or its
// parent has moved, and it has moved only if that gives it another matrix.
#include "hierarchy.h"
#include "kernels.h"

#include <graft/bits.h>
#include <graft/jobs.h>
#include <graft/memory.h>
#include <graft/sort.h>

enum { NODES_PER_JOB = 1024 };

typedef GFT_ARRAY(scene_level_entry) entry_list;

typedef struct level_job {
    const scene_pass *pass;
    const scene_level_entry *entries;
} level_job;

// A parent in a batch, and the matrix that it had.
typedef struct watched_parent {
    gft_affine before;
    scene_matrix_ref *matrix;
} watched_parent;

typedef struct pending_children {
    scene_child_batch batch;
    gft_transform blends[SCENE_BATCH_SIZE];
    watched_parent watched[SCENE_BATCH_SIZE];
} pending_children;

static bool has_moved(const scene_matrix_ref *matrix, uint32_t pass) {
    return matrix->visited_in == pass && matrix->moved;
}

// For a node that moves only with its parent. The ECS counts the others' rows as changed already.
static void carry_along(uint32_t number) {
    scene_matrix_ref *own = scene_matrix_at(number);
    own->visited_in = scene->hierarchy.pass;
    own->moved = false;
    if (!own->no_transform) {
        (void)gft_get(scene_node_at(number)->entity, gft_world_transform);
    }
}

// For a node that has nothing to multiply: it has no transform, or no ancestor has one.
static void place_alone(scene_matrix_ref *own, gft_affine *above, const gft_transform *local) {
    if (own->no_transform) {
        own->world = above;
        own->moved = true;
        return;
    }
    const gft_affine matrix = gft_affine_make(local->position, local->rotation, local->scale);
    own->moved |= scene_matrices_differ(own->world, &matrix);
    *own->world = matrix;
}

// Places the entries, which are no more than a batch.
static void place_batch(const scene_pass *work, const scene_level_entry *entries, uint32_t total) {
    scene_matrix_ref *matrices = scene->hierarchy.matrices.items;
    const uint32_t pass = scene->hierarchy.pass;
    const gft_time *time = work->time;
    const bool nearly_all_stale = work->nearly_all_stale;
    pending_children pending;
    size_t count = 0, watched = 0;
    for (const scene_level_entry *entry = entries; entry < entries + total; entry++) {
        scene_matrix_ref *own = &matrices[entry->node];
        const scene_matrix_ref *above = &matrices[entry->parent];
        const gft_transform *local = own->local;
        if (own->visited_in != pass) {
            if (!has_moved(above, pass)) {
                continue;
            }
            carry_along(entry->node);
        } else if (time && !own->no_transform &&
                   scene_interpolate(scene_node_at(entry->node)->entity, local, time,
                                     &pending.blends[count])) {
            local = &pending.blends[count];
        }
        if (own->no_transform || !above->world) {
            place_alone(own, above->world, local);
            continue;
        }
        if (nearly_all_stale) {
            own->moved = true;
        } else if (own->is_parent) {
            pending.watched[watched++] = (watched_parent){*own->world, own};
        }
        pending.batch.locals[count] = local;
        pending.batch.parents[count] = above->world;
        pending.batch.worlds[count++] = own->world;
    }
    pending.batch.count = (uint32_t)count;
    scene_place_children(&pending.batch, work->avx2);
    for (const watched_parent *parent = pending.watched; parent < pending.watched + watched;
         parent++) {
        parent->matrix->moved |= scene_matrices_differ(&parent->before, parent->matrix->world);
    }
}

static void place_range(gft_range range, void *context) {
    const level_job *job = context;
    for (uint32_t first = range.begin; first < range.end; first += SCENE_BATCH_SIZE) {
        const uint32_t left = range.end - first;
        place_batch(job->pass, job->entries + first,
                    left < SCENE_BATCH_SIZE ? left : SCENE_BATCH_SIZE);
    }
}

// The entries are of one depth.
static void place_entries(const scene_pass *pass, const scene_level_entry *entries,
                          uint32_t count) {
    level_job job = {pass, entries};
    if (count <= NODES_PER_JOB) {
        place_range((gft_range){.end = count}, &job);
    } else {
        gft_jobs->parallel_for(count, NODES_PER_JOB, place_range, &job);
    }
}

// Looks at every node from this depth down, which is not 0.
static void place_whole_levels(const scene_pass *pass, uint32_t depth) {
    for (uint32_t i = depth - 1; i < scene->hierarchy.levels.count; i++) {
        const scene_level *level = &scene->hierarchy.levels.items[i];
        if (level->entries.count == 0) {
            return;
        }
        place_entries(pass, level->entries.items, level->entries.count);
    }
}

// Lists the children of those that have moved, except the stale ones. False if they are more than
// `most`, or memory ran out.
static bool list_children(const entry_list *parents, entry_list *children, uint32_t most) {
    const uint32_t pass = scene->hierarchy.pass;
    children->count = 0;
    for (uint32_t i = 0; i < parents->count; i++) {
        const uint32_t parent = parents->items[i].node;
        if (!has_moved(scene_matrix_at(parent), pass)) {
            continue;
        }
        for (uint32_t child = scene_node_at(parent)->first_child; child;
             child = scene_node_at(child)->next) {
            if (children->count > most ||
                (scene_matrix_at(child)->visited_in != pass &&
                 !gft_array_push(children, (scene_level_entry){child, parent}))) {
                return false;
            }
        }
    }
    return true;
}

// Looks only at the stale nodes, which are sorted by depth, and below those that move. Where that
// proves to be much of the world, it goes on by whole levels.
static void place_branches(const scene_pass *pass, const gft_sort_item *stale, uint32_t count) {
    entry_list lists[2] = {{.allocator = gft_memory->frame()}, {.allocator = gft_memory->frame()}};
    const gft_sort_item *end = stale + count;
    for (uint32_t depth = 0, turn = 0; stale < end || lists[turn].count; depth++, turn ^= 1) {
        entry_list *level = &lists[turn];
        depth = level->count ? depth : (uint32_t)stale->key;
        for (; stale < end && stale->key == depth; stale++) {
            const scene_level_entry entry = {stale->value, scene_node_at(stale->value)->parent};
            if (!gft_array_push(level, entry)) {
                place_whole_levels(pass, depth ? depth : 1);
                return;
            }
        }
        if (depth > 0) {
            place_entries(pass, level->items, level->count);
        }
        if (!list_children(level, &lists[turn ^ 1], pass->stale_capacity)) {
            place_whole_levels(pass, depth + 1);
            return;
        }
    }
}

static uint32_t count_children(void) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < scene->hierarchy.levels.count; i++) {
        count += scene->hierarchy.levels.items[i].entries.count;
    }
    return count;
}

void scene_place_all_children(scene_pass *pass) {
    const uint32_t count = pass->stale_count;
    if (count == 0) {
        return;
    }
    gft_sort_item *items = count <= pass->stale_capacity
                               ? gft_new(gft_memory->frame(), gft_sort_item, 2 * (size_t)count)
                               : NULL;
    if (!items) {
        pass->nearly_all_stale = count + count / 8 >= count_children();
        place_whole_levels(pass, 1);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        items[i] = (gft_sort_item){scene_node_at(pass->stale[i])->depth, pass->stale[i]};
    }
    place_branches(pass, gft_sort(items, items + count, count), count);
}
