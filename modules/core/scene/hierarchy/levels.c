// Keeps a flat array of the nodes at each depth, touching only those that have been given a new
// parent and what is below them.
#include "hierarchy.h"

// Has the node count as stale in the coming pass.
static void make_stale(scene_pass *pass, uint32_t number) {
    const gft_entity entity = scene_node_at(number)->entity;
    scene_matrix_ref *matrix = scene_matrix_at(number);
    matrix->world = NULL;
    // One with a transform is found among the changed rows.
    matrix->no_transform =
        !gft_get(entity, gft_transform) || !gft_read(entity, gft_world_transform);
    if (matrix->no_transform) {
        matrix->visited_in = scene->hierarchy.pass;
        matrix->moved = true;
        scene_list_stale(pass, &number, 1);
    }
}

// Nothing is kept for a root until it has a child.
static void make_parent(uint32_t number) {
    scene_matrix_ref *matrix = scene_matrix_at(number);
    if (!matrix->is_parent && !matrix->is_child) {
        gft_world_transform *world = gft_get(scene_node_at(number)->entity, gft_world_transform);
        matrix->world = world ? &world->matrix : NULL;
        matrix->no_transform = !world;
    }
    matrix->is_parent = true;
}

// Puts the node into the level below its parent's, which must be right already.
static bool place(scene_pass *pass, uint32_t number) {
    scene_node *node = scene_node_at(number);
    scene_level_leave(number);
    if (node->reparented) {
        node->reparented = false;
        make_stale(pass, number);
    }
    if (node->parent == SCENE_TOP) {
        return true;
    }
    make_parent(node->parent);
    const uint32_t above = scene_node_at(node->parent)->depth;
    if (above == scene->hierarchy.levels.count &&
        !gft_array_push(&scene->hierarchy.levels,
                        (scene_level){.entries.allocator = scene->allocator})) {
        return false;
    }
    scene_level *level = &scene->hierarchy.levels.items[above];
    if (!gft_array_push(&level->entries, (scene_level_entry){number, node->parent})) {
        return false;
    }
    scene_matrix_at(number)->is_child = true;
    node->depth = above + 1;
    node->position = level->entries.count - 1;
    return true;
}

static bool place_below(scene_pass *pass, uint32_t root) {
    bool placed = true;
    for (uint32_t number = root; placed && (number = scene_node_after(number, root));) {
        placed = place(pass, number);
    }
    return placed;
}

static bool place_all(scene_pass *pass) {
    for (uint32_t number = 1; number < scene->hierarchy.nodes.count; number++) {
        scene_node *node = scene_node_at(number);
        if (gft_ecs->alive(node->entity)) {
            node->reparented = true;
        } else if (node->is_linked) {
            scene_node_remove(number);
        }
    }
    return scene->hierarchy.nodes.count == 0 || place_below(pass, SCENE_TOP);
}

// A node that has lost its world transform is treated as if it had a new parent. The ECS is asked
// only once there are children, since it keeps its log from then on.
static void follow_lost_transforms(void) {
    scene_hierarchy *hierarchy = &scene->hierarchy;
    gft_entity_list lost = {0};
    if ((hierarchy->levels.count || hierarchy->reparented.count) &&
        !gft_ecs->removed(gft_type_of(gft_world_transform), hierarchy->propagated, &lost)) {
        hierarchy->needs_rebuild |= hierarchy->levels.count > 0;
    }
    for (uint32_t i = 0; i < lost.count; i++) {
        const uint32_t number = scene_linked_node_of(lost.items[i]);
        if (number != SCENE_TOP && !scene_node_at(number)->reparented) {
            scene_node_at(number)->reparented = true;
            hierarchy->needs_rebuild |= !gft_array_push(&hierarchy->reparented, number);
        }
    }
}

bool scene_levels_update(scene_pass *pass) {
    follow_lost_transforms();
    bool placed = !scene->hierarchy.needs_rebuild || place_all(pass);
    for (uint32_t i = 0; placed && i < scene->hierarchy.reparented.count; i++) {
        const uint32_t number = scene->hierarchy.reparented.items[i];
        const scene_node *node = scene_node_at(number);
        if (node->reparented && !scene_node_at(node->parent)->reparented) {
            placed = place(pass, number) && place_below(pass, number);
        }
    }
    scene->hierarchy.reparented.count = 0;
    scene->hierarchy.needs_rebuild = !placed;
    return placed;
}
