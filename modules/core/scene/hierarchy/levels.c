// Keeps a flat array of the nodes at each depth, touching only those that have been given a new
// parent and what is below them.
#include "hierarchy.h"

// Its parent is in the right level.
static bool place(uint32_t number) {
    scene_node *node = scene_node_at(number);
    scene_level_leave(number);
    if (node->displaced) {
        node->displaced = false;
        // Either way it counts as moved in the coming pass.
        if (!gft_get(node->entity, gft_transform) || !gft_read(node->entity, gft_world_transform)) {
            stage->hierarchy.poses.items[number] =
                (scene_pose){.moved_in = stage->hierarchy.pass, .bare = true};
        }
    }
    if (node->parent == SCENE_TOP) {
        return true;
    }
    const uint32_t above = scene_node_at(node->parent)->depth;
    if (above == stage->hierarchy.levels.count &&
        !gft_array_push(&stage->hierarchy.levels,
                        (scene_level){.links.allocator = stage->allocator})) {
        return false;
    }
    scene_level *level = &stage->hierarchy.levels.items[above];
    if (!gft_array_push(&level->links, (scene_link){number, node->parent})) {
        return false;
    }
    node->depth = above + 1;
    node->position = level->links.count - 1;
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
    for (uint32_t number = 1; number < stage->hierarchy.nodes.count; number++) {
        scene_node *node = scene_node_at(number);
        if (gft_ecs->alive(node->entity)) {
            node->displaced = true;
        } else if (!gft_is_null(node->entity)) {
            scene_node_drop(number);
        }
    }
    return stage->hierarchy.nodes.count == 0 || place_below(SCENE_TOP);
}

bool scene_levels_update(void) {
    bool placed = !stage->hierarchy.doubtful || place_all();
    for (uint32_t i = 0; placed && i < stage->hierarchy.displaced.count; i++) {
        const uint32_t number = stage->hierarchy.displaced.items[i];
        const scene_node *node = scene_node_at(number);
        if (node->displaced && !scene_node_at(node->parent)->displaced) {
            placed = place(number) && place_below(number);
        }
    }
    stage->hierarchy.displaced.count = 0;
    stage->hierarchy.doubtful = !placed;
    return placed;
}
