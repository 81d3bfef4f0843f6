// Keeps a flat array of the nodes at each depth, touching only those that have been given a new
// parent and what is below them.
#include "hierarchy.h"

// Puts the node into the level below its parent's, which must be right already.
static bool place(uint32_t number) {
    scene_node *node = scene_node_at(number);
    scene_level_leave(number);
    if (node->reparented) {
        node->reparented = false;
        // Either way it counts as moved in the coming pass.
        if (!gft_get(node->entity, gft_transform) || !gft_read(node->entity, gft_world_transform)) {
            scene->hierarchy.matrices.items[number] =
                (scene_matrix_ref){.moved_in = scene->hierarchy.pass, .no_transform = true};
        }
    }
    if (node->parent == SCENE_TOP) {
        return true;
    }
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
    node->depth = above + 1;
    node->position = level->entries.count - 1;
    return true;
}

static bool place_below(uint32_t root) {
    bool placed = true;
    for (uint32_t number = root; placed && (number = scene_node_after(number, root));) {
        placed = place(number);
    }
    return placed;
}

static bool place_all(void) {
    for (uint32_t number = 1; number < scene->hierarchy.nodes.count; number++) {
        scene_node *node = scene_node_at(number);
        if (gft_ecs->alive(node->entity)) {
            node->reparented = true;
        } else if (!gft_is_null(node->entity)) {
            scene_node_remove(number);
        }
    }
    return scene->hierarchy.nodes.count == 0 || place_below(SCENE_TOP);
}

bool scene_levels_update(void) {
    bool placed = !scene->hierarchy.needs_rebuild || place_all();
    for (uint32_t i = 0; placed && i < scene->hierarchy.reparented.count; i++) {
        const uint32_t number = scene->hierarchy.reparented.items[i];
        const scene_node *node = scene_node_at(number);
        if (node->reparented && !scene_node_at(node->parent)->reparented) {
            placed = place(number) && place_below(number);
        }
    }
    scene->hierarchy.reparented.count = 0;
    scene->hierarchy.needs_rebuild = !placed;
    return placed;
}
