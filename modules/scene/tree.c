// Names and the hierarchy: an array of nodes, each with a list of its children in order.
#include "stage.h"

static scene_node *node_at(uint32_t number) {
    return &stage->nodes.items[number];
}

static bool is_living(uint32_t number) {
    return gft_ecs->alive(node_at(number)->entity);
}

uint32_t scene_node_of(gft_entity entity) {
    const uint32_t number = entity.index + 1;
    return number < stage->nodes.count && gft_same(node_at(number)->entity, entity) &&
                   gft_ecs->alive(entity)
               ? number
               : SCENE_TOP;
}

static void append_child(uint32_t parent, uint32_t number) {
    scene_node *above = node_at(parent);
    scene_node *node = node_at(number);
    node->parent = parent;
    node->previous = above->last_child;
    node->next = 0;
    *(above->last_child ? &node_at(above->last_child)->next : &above->first_child) = number;
    above->last_child = number;
    stage->linked = false;
}

static void take_from_parent(uint32_t number) {
    const scene_node *node = node_at(number);
    scene_node *above = node_at(node->parent);
    *(node->previous ? &node_at(node->previous)->next : &above->first_child) = node->next;
    *(node->next ? &node_at(node->next)->previous : &above->last_child) = node->previous;
    stage->linked = false;
}

static void move_under(uint32_t parent, uint32_t number) {
    take_from_parent(number);
    append_child(parent, number);
}

static void drop(uint32_t number) {
    while (node_at(number)->first_child) {
        move_under(SCENE_TOP, node_at(number)->first_child);
    }
    take_from_parent(number);
    *node_at(number) = (scene_node){0};
}

void scene_prune(void) {
    for (uint32_t number = 1; number < stage->nodes.count; number++) {
        if (!gft_is_null(node_at(number)->entity) && !is_living(number)) {
            drop(number);
        }
    }
}

// A living entity's node, made as a root if it had none. SCENE_TOP when memory runs out.
static uint32_t claim(gft_entity entity) {
    const uint32_t number = entity.index + 1;
    if (number >= stage->nodes.count && !gft_array_resize(&stage->nodes, (size_t)number + 1)) {
        return SCENE_TOP;
    }
    if (!gft_same(node_at(number)->entity, entity)) {
        if (!gft_is_null(node_at(number)->entity)) {
            drop(number);
        }
        node_at(number)->entity = entity;
        append_child(SCENE_TOP, number);
    }
    return number;
}

gft_entity scene_create(gft_name name) {
    const gft_entity entity = gft_ecs->create();
    if (gft_is_null(entity)) {
        return entity;
    }
    const uint32_t number = claim(entity);
    if (number == SCENE_TOP) {
        gft_log_error("out of memory for the entity \"%s\"", gft_name_text(name));
        gft_ecs->destroy(entity);
        return (gft_entity){0};
    }
    node_at(number)->name = name;
    return entity;
}

gft_entity scene_spawn(const char *name) {
    if (!gft_ecs->may_change("gft_scene->spawn")) {
        return (gft_entity){0};
    }
    const gft_entity entity = scene_create(gft_names->intern(name));
    if (gft_is_null(entity) ||
        (gft_add(entity, gft_transform) && gft_add(entity, gft_world_transform))) {
        return entity;
    }
    scene_destroy(entity);
    return (gft_entity){0};
}

void scene_destroy(gft_entity entity) {
    if (!gft_ecs->may_change("gft_scene->destroy")) {
        return;
    }
    const uint32_t root = scene_node_of(entity);
    if (root == SCENE_TOP) {
        gft_ecs->destroy(entity);
        return;
    }
    for (uint32_t number = root; !gft_is_null(node_at(root)->entity);) {
        const scene_node node = *node_at(number);
        if (!node.first_child) {
            gft_ecs->destroy(node.entity);
            drop(number);
            number = node.parent;
        } else if (is_living(node.first_child)) {
            number = node.first_child;
        } else {
            drop(node.first_child); // its children have been roots since it was destroyed
        }
    }
}

static uint32_t child_named(uint32_t parent, gft_name name) {
    uint32_t child = node_at(parent)->first_child;
    while (child && !(node_at(child)->name.text == name.text && is_living(child))) {
        child = node_at(child)->next;
    }
    return child;
}

// A root that is not yet listed as one, because the tree has not been pruned.
static uint32_t orphan_named(gft_name name) {
    for (uint32_t number = 1; number < stage->nodes.count; number++) {
        const scene_node *node = node_at(number);
        if (node->name.text == name.text && is_living(number) && !is_living(node->parent)) {
            return number;
        }
    }
    return SCENE_TOP;
}

gft_entity scene_find(const char *path) {
    if (!path || stage->nodes.count == 0) {
        return (gft_entity){0};
    }
    uint32_t number = SCENE_TOP;
    do {
        const gft_name name = scene_path_step(&path);
        if (!name.text) {
            return (gft_entity){0};
        }
        const uint32_t child = child_named(number, name);
        number = !child && number == SCENE_TOP ? orphan_named(name) : child;
    } while (number != SCENE_TOP && *path++);
    return node_at(number)->entity;
}

const char *scene_name(gft_entity entity) {
    const uint32_t number = scene_node_of(entity);
    return number == SCENE_TOP ? "" : gft_name_text(node_at(number)->name);
}

gft_entity scene_parent(gft_entity entity) {
    const uint32_t number = scene_node_of(entity);
    return number != SCENE_TOP && is_living(node_at(number)->parent)
               ? node_at(node_at(number)->parent)->entity
               : (gft_entity){0};
}

static bool is_within(uint32_t number, uint32_t root) {
    // Without this test, building a chain link by link would take quadratic time.
    if (!node_at(root)->first_child) {
        return number == root;
    }
    while (number != root && is_living(number)) {
        number = node_at(number)->parent;
    }
    return number == root;
}

bool scene_set_parent(gft_entity entity, gft_entity parent, gft_error *error) {
    if (!gft_ecs->may_change("gft_scene->set_parent")) {
        return gft_fail(error, "the hierarchy can change only on the main thread, outside systems");
    }
    if (!gft_ecs->alive(entity)) {
        return gft_fail(error, "the entity is null or stale");
    }
    if (!gft_is_null(parent) && !gft_ecs->alive(parent)) {
        return gft_fail(error, "the parent is stale: it has been destroyed");
    }
    const uint32_t above = gft_is_null(parent) ? SCENE_TOP : claim(parent);
    const uint32_t number = claim(entity);
    if (number == SCENE_TOP || (above == SCENE_TOP && !gft_is_null(parent))) {
        return gft_fail(error, "out of memory");
    }
    if (is_within(above, number)) {
        return gft_fail(error, "\"%s\" cannot go under \"%s\": that would make a cycle",
                        scene_name(entity), scene_name(parent));
    }
    if (node_at(number)->parent != above) {
        move_under(above, number);
    }
    return true;
}
