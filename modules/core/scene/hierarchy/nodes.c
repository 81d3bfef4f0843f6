// The hierarchy's nodes. Each has a list of its children in order, and the children of one that has
// many are also indexed by their names.
#include "hierarchy.h"

static uint64_t name_key(uint32_t parent, gft_name name) {
    return gft_hash_add(parent, gft_name_key(name));
}

uint32_t scene_child_named(uint32_t parent, gft_name name) {
    if (parent == SCENE_TOP) {
        return scene_root_named(name);
    }
    if (scene_node_at(parent)->child_count == SCENE_INDEXED) {
        const uint32_t *first = gft_map_get(&scene->hierarchy.by_name, name_key(parent, name));
        return first ? *first : SCENE_TOP;
    }
    uint32_t child = scene_node_at(parent)->first_child;
    while (child && scene_node_at(child)->name.text != name.text) {
        child = scene_node_at(child)->next;
    }
    return child;
}

static bool is_to_be_indexed(const scene_node *node) {
    return node->name.text && scene_node_at(node->parent)->child_count == SCENE_INDEXED;
}

static void index_name(uint32_t number) {
    scene_node *node = scene_node_at(number);
    node->previous_same_name = node->next_same_name = number;
    uint32_t *first = gft_map_put(&scene->hierarchy.by_name, name_key(node->parent, node->name));
    if (!first) {
        gft_log_error("out of memory: \"%s\" cannot be found by its name", node->name.text);
    } else if (!*first) {
        *first = number;
        node->is_first_of_name = true;
    } else {
        node->next_same_name = *first;
        node->previous_same_name = scene_node_at(*first)->previous_same_name;
        scene_node_at(node->previous_same_name)->next_same_name = number;
        scene_node_at(*first)->previous_same_name = number;
    }
}

static void unindex_name(uint32_t number) {
    scene_node *node = scene_node_at(number);
    scene_node_at(node->previous_same_name)->next_same_name = node->next_same_name;
    scene_node_at(node->next_same_name)->previous_same_name = node->previous_same_name;
    if (!node->is_first_of_name) {
        return;
    }
    node->is_first_of_name = false;
    const uint64_t key = name_key(node->parent, node->name);
    if (node->next_same_name == number) {
        gft_map_remove(&scene->hierarchy.by_name, key);
    } else {
        *gft_map_get(&scene->hierarchy.by_name, key) = node->next_same_name;
        scene_node_at(node->next_same_name)->is_first_of_name = true;
    }
}

static void index_children(const scene_node *parent) {
    for (uint32_t child = parent->first_child; child; child = scene_node_at(child)->next) {
        if (scene_node_at(child)->name.text) {
            index_name(child);
        }
    }
}

// There is room for one more root, which a child keeps for when it becomes one.
GFT_INLINE void append_child(uint32_t parent, uint32_t number) {
    scene_node *node = scene_node_at(number);
    node->parent = parent;
    node->previous = node->next = 0;
    if (parent == SCENE_TOP) {
        node->serial = scene_root_add(node->entity, node->name);
        return;
    }
    scene->hierarchy.roots.promised++;
    scene->hierarchy.children_edited = true;
    scene_node *above = scene_node_at(parent);
    if (above->child_count < SCENE_INDEXED && ++above->child_count == SCENE_INDEXED) {
        index_children(above);
    }
    node->previous = above->last_child;
    *(above->last_child ? &scene_node_at(above->last_child)->next : &above->first_child) = number;
    above->last_child = number;
    if (is_to_be_indexed(node)) {
        index_name(number);
    }
}

static void take_from_parent(uint32_t number) {
    const scene_node *node = scene_node_at(number);
    if (node->parent == SCENE_TOP) {
        scene_root_remove(node->serial);
        return;
    }
    scene->hierarchy.roots.promised--;
    scene->hierarchy.children_edited = true;
    scene_node *above = scene_node_at(node->parent);
    *(node->previous ? &scene_node_at(node->previous)->next : &above->first_child) = node->next;
    *(node->next ? &scene_node_at(node->next)->previous : &above->last_child) = node->previous;
    above->child_count = (uint8_t)(above->child_count - (above->child_count != SCENE_INDEXED));
    if (is_to_be_indexed(node)) {
        unindex_name(number);
    }
}

bool scene_node_rename(uint32_t number, gft_name name) {
    if (!scene_roots_reserve()) {
        return false;
    }
    take_from_parent(number);
    scene_node_at(number)->name = name;
    append_child(scene_node_at(number)->parent, number);
    return true;
}

bool scene_node_link(uint32_t number) {
    scene_node *node = scene_node_at(number);
    node->is_linked = node->is_linked || gft_ecs->link(node->entity);
    return node->is_linked;
}

static bool link_as_parent(uint32_t number) {
    return scene_node_link(number) && gft_bits_add(&scene->hierarchy.parents, number);
}

static void mark_reparented(uint32_t number) {
    if (!scene_node_at(number)->reparented) {
        scene_node_at(number)->reparented = true;
        scene->hierarchy.needs_rebuild |= !gft_array_push(&scene->hierarchy.reparented, number);
    }
}

static void move(uint32_t number, uint32_t parent) {
    take_from_parent(number);
    append_child(parent, number);
    mark_reparented(number);
}

bool scene_node_move(uint32_t number, uint32_t parent) {
    const bool ready = scene_roots_reserve() && scene_node_link(number) &&
                       (parent == SCENE_TOP || link_as_parent(parent));
    if (ready) {
        move(number, parent);
    }
    return ready;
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
        move(scene_node_at(number)->first_child, SCENE_TOP);
    }
    take_from_parent(number);
    scene_level_leave(number);
    *scene_node_at(number) = (scene_node){0};
    *scene_matrix_at(number) = (scene_matrix_ref){0};
}

uint32_t scene_node_of(gft_entity entity) {
    const uint32_t number = entity.index + 1;
    return number < scene->hierarchy.nodes.count &&
                   gft_same(scene_node_at(number)->entity, entity) &&
                   (scene_node_at(number)->is_linked || scene_exists(entity))
               ? number
               : SCENE_TOP;
}

uint32_t scene_linked_node_of(gft_entity entity) {
    const uint32_t number = entity.index + 1;
    return number < scene->hierarchy.nodes.count && scene_node_at(number)->is_linked &&
                   gft_same(scene_node_at(number)->entity, entity)
               ? number
               : SCENE_TOP;
}

GFT_INLINE bool make_room(uint32_t number) {
    const size_t count = (size_t)number + 1;
    return (number < scene->hierarchy.nodes.count ||
            (gft_array_resize(&scene->hierarchy.matrices, count) &&
             gft_array_resize(&scene->hierarchy.nodes, count))) &&
           scene_roots_reserve();
}

uint32_t scene_node_add(gft_entity entity, gft_name name, uint32_t parent) {
    const uint32_t number = entity.index + 1;
    const bool is_child = parent != SCENE_TOP;
    if (!make_room(number) || (is_child && !(link_as_parent(parent) && gft_ecs->link(entity)))) {
        return SCENE_TOP;
    }
    if (scene_node_at(number)->is_linked) { // its entity went while the module was suspended
        scene_node_remove(number);
    }
    *scene_node_at(number) = (scene_node){.entity = entity, .name = name, .is_linked = is_child};
    append_child(parent, number);
    if (is_child) {
        mark_reparented(number);
    }
    return number;
}

uint32_t scene_node_ensure(gft_entity entity) {
    if (scene_node_of(entity) != SCENE_TOP) {
        return scene_node_of(entity);
    }
    return make_room(entity.index + 1) && gft_add(entity, scene_member)
               ? scene_node_add(entity, (gft_name){0}, SCENE_TOP)
               : SCENE_TOP;
}

uint32_t scene_node_after(uint32_t number, uint32_t root) {
    if (number == SCENE_TOP) {
        return scene_root_after(0);
    }
    if (scene_node_at(number)->first_child) {
        return scene_node_at(number)->first_child;
    }
    while (number != root && !scene_node_at(number)->next && scene_node_at(number)->parent) {
        number = scene_node_at(number)->parent;
    }
    return number == root ? SCENE_TOP : scene_next_sibling(number);
}

uint32_t scene_next_sibling(uint32_t number) {
    const scene_node *node = scene_node_at(number);
    return node->parent == SCENE_TOP ? scene_root_after(node->serial) : node->next;
}

void scene_clear_nodes(void) {
    gft_types->release(gft_type_of(scene_level), scene->hierarchy.levels.items,
                       scene->hierarchy.levels.count);
    gft_map_free(&scene->hierarchy.by_name);
    scene_roots_clear();
    scene->hierarchy.nodes.count = scene->hierarchy.matrices.count = scene->hierarchy.levels.count =
        0;
    scene->hierarchy.reparented.count = scene->hierarchy.roots.promised = 0;
    scene->hierarchy.children_edited = true;
}
