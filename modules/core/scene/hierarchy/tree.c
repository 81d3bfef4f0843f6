// The interface's calls on names and the hierarchy.
#include "hierarchy.h"

// The kinds of a gft_hierarchy_change.
enum { CHANGE_NAME, CHANGE_PARENT, CHANGE_SNAP };

// How many changes ahead a node is fetched.
enum { PREFETCHED_CHANGES = 12 };

// An observer of the new entity's components may have given it a node already.
static bool name_new_entity(gft_entity entity, gft_name name) {
    const uint32_t number = scene_node_of(entity);
    if (number != SCENE_TOP ? !scene_node_rename(number, name)
                            : scene_node_add(entity, name, SCENE_TOP) == SCENE_TOP) {
        gft_log_error("out of memory for the entity \"%s\"", gft_name_text(name));
        gft_ecs->destroy(entity);
        return false;
    }
    return true;
}

static gft_entity make(gft_name name, bool has_transform) {
    const gft_batch_column columns[] = {{gft_type_of(scene_member), NULL},
                                        {gft_type_of(gft_transform), NULL},
                                        {gft_type_of(gft_world_transform), NULL}};
    const gft_entity entity = gft_ecs->create_with(columns, has_transform ? GFT_COUNT(columns) : 1);
    if (!gft_ecs->deferring()) {
        return gft_ecs->alive(entity) && name_new_entity(entity, name) ? entity : (gft_entity){0};
    }
    const gft_hierarchy_change naming = {entity, .name = name.text, .kind = CHANGE_NAME};
    if (gft_is_null(entity) || gft_ecs->enqueue(&naming)) {
        return entity;
    }
    gft_ecs->destroy(entity);
    return (gft_entity){0};
}

gft_entity scene_create(gft_name name) {
    return make(name, false);
}

gft_entity scene_spawn(const char *name) {
    return make(gft_names->intern(name), true);
}

static uint32_t first_leaf(uint32_t number) {
    while (scene_node_at(number)->first_child) {
        number = scene_node_at(number)->first_child;
    }
    return number;
}

// Children go before their parents. Changes are deferred, so the tree holds still.
static void destroy_below(gft_entity entity) {
    const uint32_t root = scene_linked_node_of(entity);
    for (uint32_t number = root != SCENE_TOP ? first_leaf(root) : root; number != root;) {
        const scene_node *node = scene_node_at(number);
        if (gft_ecs->alive(node->entity)) {
            gft_ecs->destroy(node->entity);
        }
        number = node->next ? first_leaf(node->next) : node->parent;
    }
}

void scene_destroy(gft_entity entity) {
    gft_ecs->destroy_tree(entity);
}

gft_name scene_path_step(const char **path) {
    const char *begin = *path;
    const size_t length = strcspn(begin, "/");
    *path += length;
    if (length >= SCENE_MAX_NAME_BYTES) {
        return (gft_name){0};
    }
    char text[SCENE_MAX_NAME_BYTES];
    memcpy(text, begin, length);
    text[length] = '\0';
    return gft_names->find(text);
}

static gft_entity find_from(uint32_t number, const char *path) {
    do {
        const gft_name name = scene_path_step(&path);
        number = name.text ? scene_child_named(number, name) : SCENE_TOP;
    } while (number != SCENE_TOP && *path++);
    return scene_node_at(number)->entity;
}

gft_entity scene_find(const char *path) {
    return path && scene->hierarchy.nodes.count ? find_from(SCENE_TOP, path) : (gft_entity){0};
}

gft_entity scene_find_below(gft_entity entity, const char *path) {
    const uint32_t number = scene_linked_node_of(entity);
    return number == SCENE_TOP ? (gft_entity){0} : find_from(number, path);
}

const char *scene_name(gft_entity entity) {
    const uint32_t number = scene_node_of(entity);
    return number == SCENE_TOP ? "" : gft_name_text(scene_node_at(number)->name);
}

gft_entity scene_parent(gft_entity entity) {
    const uint32_t number = scene_linked_node_of(entity);
    return number == SCENE_TOP ? (gft_entity){0}
                               : scene_node_at(scene_node_at(number)->parent)->entity;
}

gft_entity scene_next_child(gft_entity parent, gft_entity previous) {
    const uint32_t above = scene_linked_node_of(parent);
    const uint32_t before = scene_linked_node_of(previous);
    if (above == SCENE_TOP || (!gft_is_null(previous) && scene_node_at(before)->parent != above)) {
        return (gft_entity){0};
    }
    return scene_node_at(before ? scene_node_at(before)->next : scene_node_at(above)->first_child)
        ->entity;
}

// Climbs from the node, but for no more steps than the root has nodes below it, so that building a
// chain from either end takes linear time.
bool scene_node_is_within(uint32_t number, uint32_t root) {
    for (uint32_t below = root; below != SCENE_TOP && number != SCENE_TOP;) {
        if (number == root) {
            return true;
        }
        number = scene_node_at(number)->parent;
        below = number == SCENE_TOP ? below : scene_node_after(below, root);
    }
    return false;
}

static bool reparent(gft_entity entity, gft_entity parent, gft_error *error) {
    const uint32_t above = gft_is_null(parent) ? SCENE_TOP : scene_node_ensure(parent);
    const uint32_t number = scene_node_ensure(entity);
    if (number == SCENE_TOP || (above == SCENE_TOP && !gft_is_null(parent))) {
        return gft_fail(error, "out of memory");
    }
    if (scene_node_is_within(above, number)) {
        return gft_fail(error, "\"%s\" cannot go under \"%s\": that would make a cycle",
                        scene_name(entity), scene_name(parent));
    }
    if (scene_node_at(number)->parent == above) {
        return true;
    }
    (void)gft_get(entity, gft_transform); // counts as changed, since it now means another place
    return scene_node_move(number, above) || gft_fail(error, "out of memory");
}

bool scene_set_parent(gft_entity entity, gft_entity parent, gft_error *error) {
    if (!gft_ecs->alive(entity)) {
        return gft_fail(error, "the entity is null or stale");
    }
    if (!gft_is_null(parent) && !gft_ecs->alive(parent)) {
        return gft_fail(error, "the parent is stale: it has been destroyed");
    }
    if (gft_ecs->deferring()) {
        return gft_ecs->enqueue(&(gft_hierarchy_change){entity, parent, .kind = CHANGE_PARENT}) ||
               gft_fail(error, "the change cannot be deferred here");
    }
    return reparent(entity, parent, error);
}

void scene_snap(gft_entity entity) {
    if (gft_ecs->deferring()) {
        gft_ecs->enqueue(&(gft_hierarchy_change){entity, .kind = CHANGE_SNAP});
    } else {
        scene_forget_motion(entity);
    }
}

// An observer may have destroyed the entity, and its index may be another's already.
static void name_if_living(gft_entity entity, gft_name name) {
    if (scene_exists(entity)) {
        name_new_entity(entity, name);
    }
}

// If the entity or the parent is destroyed meanwhile, the entity stays where it was.
static void reparent_if_living(gft_entity entity, gft_entity parent) {
    gft_error error;
    if (gft_ecs->alive(entity) && (gft_is_null(parent) || gft_ecs->alive(parent)) &&
        !reparent(entity, parent, &error)) {
        gft_log_error("%s", error.message);
    }
}

static void apply_changes(const gft_hierarchy_change *changes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t soon =
            i + PREFETCHED_CHANGES < count ? changes[i + PREFETCHED_CHANGES].entity.index + 1 : 0;
        if (soon < scene->hierarchy.nodes.count) {
            GFT_PREFETCH(scene_node_at(soon));
            GFT_PREFETCH(&scene_node_at(soon)->reparented);
        }
        if (changes[i].kind == CHANGE_NAME) {
            name_if_living(changes[i].entity, (gft_name){changes[i].name});
        } else if (changes[i].kind == CHANGE_PARENT) {
            reparent_if_living(changes[i].entity, changes[i].parent);
        } else {
            scene_forget_motion(changes[i].entity);
        }
    }
}

static void unlink_entity(gft_entity entity) {
    const uint32_t number = scene_linked_node_of(entity);
    if (number != SCENE_TOP) {
        scene_node_remove(number);
    }
}

void scene_attach_tree(void) {
    gft_ecs->hierarchy(&(gft_hierarchy_hooks){
        .struct_size = sizeof(gft_hierarchy_hooks),
        .apply = apply_changes,
        .destroy_below = destroy_below,
        .unlink = unlink_entity,
        .derived = gft_type_of(gft_world_transform),
        .can_derive = scene_can_derive_transforms,
        .member = gft_type_of(scene_member),
        .member_bytes = sizeof(scene_node) + sizeof(scene_matrix_ref) + sizeof(scene_root)});
    // The hooks were not called while the module was suspended, if it was.
    scene->hierarchy.needs_rebuild = true;
}
