// The hierarchy's nodes: each has a list of its children in order, and is indexed by its name.
#include "hierarchy.h"

static uint64_t name_key(uint32_t parent, gft_name name) {
    return gft_hash_add(parent, gft_name_key(name));
}

uint32_t scene_child_named(uint32_t parent, gft_name name) {
    const uint32_t *first = gft_map_get(&scene->hierarchy.by_name, name_key(parent, name));
    return first ? *first : SCENE_TOP;
}

static void index_name(uint32_t number) {
    scene_node *node = scene_node_at(number);
    node->previous_same_name = node->next_same_name = number;
    if (!node->name.text) {
        return;
    }
    uint32_t *first = gft_map_put(&scene->hierarchy.by_name, name_key(node->parent, node->name));
    if (!first) {
        gft_log_error("out of memory: \"%s\" cannot be found by its name", node->name.text);
    } else if (!*first) {
        *first = number;
    } else {
        node->next_same_name = *first;
        node->previous_same_name = scene_node_at(*first)->previous_same_name;
        scene_node_at(node->previous_same_name)->next_same_name = number;
        scene_node_at(*first)->previous_same_name = number;
    }
}

static void unindex_name(uint32_t number) {
    const scene_node *node = scene_node_at(number);
    const uint64_t key = name_key(node->parent, node->name);
    uint32_t *first = node->name.text ? gft_map_get(&scene->hierarchy.by_name, key) : NULL;
    scene_node_at(node->previous_same_name)->next_same_name = node->next_same_name;
    scene_node_at(node->next_same_name)->previous_same_name = node->previous_same_name;
    if (first && *first == number && node->next_same_name == number) {
        gft_map_remove(&scene->hierarchy.by_name, key);
    } else if (first && *first == number) {
        *first = node->next_same_name;
    }
}

static void append_child(uint32_t parent, uint32_t number) {
    scene_node *above = scene_node_at(parent);
    scene_node *node = scene_node_at(number);
    node->parent = parent;
    node->previous = above->last_child;
    node->next = 0;
    *(above->last_child ? &scene_node_at(above->last_child)->next : &above->first_child) = number;
    above->last_child = number;
    index_name(number);
}

static void take_from_parent(uint32_t number) {
    const scene_node *node = scene_node_at(number);
    scene_node *above = scene_node_at(node->parent);
    *(node->previous ? &scene_node_at(node->previous)->next : &above->first_child) = node->next;
    *(node->next ? &scene_node_at(node->next)->previous : &above->last_child) = node->previous;
    unindex_name(number);
}

void scene_node_rename(uint32_t number, gft_name name) {
    unindex_name(number);
    scene_node_at(number)->name = name;
    index_name(number);
}

void scene_node_move(uint32_t number, uint32_t parent) {
    take_from_parent(number);
    append_child(parent, number);
    if (!scene_node_at(number)->reparented) {
        scene_node_at(number)->reparented = true;
        scene->hierarchy.needs_rebuild |= !gft_array_push(&scene->hierarchy.reparented, number);
    }
}

void scene_level_leave(uint32_t number) {
    scene_node *node = scene_node_at(number);
    if (node->depth) {
        scene_level *level = &scene->hierarchy.levels.items[node->depth - 1];
        scene_node_at(gft_array_last(&level->entries).node)->position = node->position;
        gft_array_swap_remove(&level->entries, node->position);
        node->depth = 0;
        scene_matrix_at(number)->is_child = false;
    }
}

void scene_node_remove(uint32_t number) {
    while (scene_node_at(number)->first_child) {
        scene_node_move(scene_node_at(number)->first_child, SCENE_TOP);
    }
    take_from_parent(number);
    scene_level_leave(number);
    *scene_node_at(number) = (scene_node){0};
}

uint32_t scene_node_of(gft_entity entity) {
    const uint32_t number = entity.index + 1;
    return number < scene->hierarchy.nodes.count && !gft_is_null(entity) &&
                   gft_same(scene_node_at(number)->entity, entity)
               ? number
               : SCENE_TOP;
}

uint32_t scene_node_ensure(gft_entity entity) {
    const uint32_t number = entity.index + 1;
    if (scene_node_of(entity) != SCENE_TOP) {
        return number;
    }
    const size_t count = (size_t)number + 1;
    if ((count > scene->hierarchy.matrices.count &&
         !gft_array_resize(&scene->hierarchy.matrices, count)) ||
        (count > scene->hierarchy.nodes.count &&
         !gft_array_resize(&scene->hierarchy.nodes, count)) ||
        !gft_add(entity, scene_member)) {
        return SCENE_TOP;
    }
    if (!gft_is_null(scene_node_at(number)->entity)) {
        scene_node_remove(number);
    }
    scene_node_at(number)->entity = entity;
    append_child(SCENE_TOP, number);
    scene->hierarchy.matrices.items[number] = (scene_matrix_ref){.no_transform = true};
    (void)gft_get(entity, gft_transform); // as a change, so that the next pass fills in its matrix
    return number;
}

uint32_t scene_node_after(uint32_t number, uint32_t root) {
    if (scene_node_at(number)->first_child) {
        return scene_node_at(number)->first_child;
    }
    while (number != root && !scene_node_at(number)->next) {
        number = scene_node_at(number)->parent;
    }
    return number == root ? SCENE_TOP : scene_node_at(number)->next;
}

void scene_clear_nodes(void) {
    gft_types->release(gft_type_of(scene_level), scene->hierarchy.levels.items,
                       scene->hierarchy.levels.count);
    gft_map_free(&scene->hierarchy.by_name);
    scene->hierarchy.nodes.count = scene->hierarchy.matrices.count = scene->hierarchy.levels.count =
        0;
    scene->hierarchy.reparented.count = scene->hierarchy.motions.count = 0;
}
