// Captures and restores names and parents. The tree is listed again only if it has changed, and a
// restoration moves only the children of parents whose children differ.
#include "hierarchy.h"

typedef GFT_ARRAY(scene_root_name) root_list;
typedef GFT_ARRAY(scene_parent_link) link_list;

static bool roots_are_edited(void) {
    return atomic_load_explicit(&scene->hierarchy.roots.is_edited, memory_order_relaxed);
}

static void mark_as_listed(uint64_t revision) {
    atomic_store_explicit(&scene->hierarchy.roots.is_edited, false, memory_order_relaxed);
    scene->hierarchy.children_edited = false;
    scene->hierarchy.history.ecs_version = gft_ecs->version();
    scene->hierarchy.history.revision = revision;
}

static bool list_roots(scene_tree_history *history, gft_chunk_list *list) {
    const scene_roots *roots = &scene->hierarchy.roots;
    if (!gft_array_reserve(&history->listed_roots, roots->list.count)) {
        return false;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < roots->list.count; i++) {
        const scene_root *root = &roots->list.items[i];
        history->listed_roots.items[count] = (scene_root_name){root->entity, root->name};
        count += scene_exists(root->entity);
    }
    history->root_count = count;
    return gft_capture->add_chunks(&(gft_chunk_source){.count = count,
                                                       .type = gft_type_of(scene_root_name),
                                                       .values = history->listed_roots.items,
                                                       .earlier = &history->roots},
                                   list);
}

// The first node from that number on that has children; SCENE_TOP if there is none.
static uint32_t next_parent(uint32_t from) {
    gft_bits *parents = &scene->hierarchy.parents;
    for (size_t number = gft_bits_next(parents, from); number != GFT_NO_BIT;
         number = gft_bits_next(parents, number + 1)) {
        if (number < scene->hierarchy.nodes.count && scene_node_at((uint32_t)number)->first_child) {
            return (uint32_t)number;
        }
        gft_bits_remove(parents, number);
    }
    return SCENE_TOP;
}

static bool list_children(scene_tree_history *history, gft_chunk_list *list) {
    if (!gft_array_reserve(&history->listed_children, scene->hierarchy.roots.promised)) {
        return false;
    }
    uint32_t count = 0;
    for (uint32_t parent = next_parent(1); parent; parent = next_parent(parent + 1)) {
        const scene_node *above = scene_node_at(parent);
        for (uint32_t child = above->first_child; child; child = scene_node_at(child)->next) {
            history->listed_children.items[count++] = (scene_parent_link){
                scene_node_at(child)->entity, above->entity, scene_node_at(child)->name};
        }
    }
    return gft_capture->add_chunks(&(gft_chunk_source){.count = count,
                                                       .type = gft_type_of(scene_parent_link),
                                                       .values = history->listed_children.items,
                                                       .earlier = &history->children},
                                   list);
}

// A root that is destroyed leaves no trace here, so any change of the world has them listed again.
bool scene_capture_tree(scene_captured_tree *captured) {
    scene_tree_history *history = &scene->hierarchy.history;
    const uint32_t root_count = history->root_count;
    const bool ok = ((!roots_are_edited() && history->ecs_version == gft_ecs->version() &&
                      gft_capture->share_chunks(&history->roots, &captured->roots)) ||
                     list_roots(history, &captured->roots)) &&
                    ((!scene->hierarchy.children_edited &&
                      gft_capture->share_chunks(&history->children, &captured->children)) ||
                     list_children(history, &captured->children));
    if (!ok) {
        history->ecs_version = 0;
        scene->hierarchy.children_edited = true;
        return false;
    }
    const bool is_new =
        roots_are_edited() || scene->hierarchy.children_edited || root_count != history->root_count;
    mark_as_listed(is_new ? ++history->last_revision : history->revision);
    captured->gft_unchecked = history->revision;
    return true;
}

// Whether the links from `first` on begin with the node's children.
static bool has_children(const scene_node *parent, const link_list *links, uint32_t first) {
    uint32_t child = parent->first_child;
    for (const scene_parent_link *link = links->items + first;
         link < links->items + links->count && gft_same(link->parent, parent->entity); link++) {
        const scene_node *node = scene_node_at(child);
        if (!child || !gft_same(node->entity, link->entity) || node->name.text != link->name.text) {
            return false;
        }
        child = node->next;
    }
    return !child;
}

// Others learn of a new parent as a change of the transform.
static bool move(uint32_t number, uint32_t parent) {
    (void)gft_get(scene_node_at(number)->entity, gft_transform);
    return scene_node_move(number, parent);
}

// Makes roots of the children of each parent that has others in the capture.
static bool release_children(const link_list *links) {
    bool ok = true;
    uint32_t first = 0;
    for (uint32_t parent = next_parent(1); ok && parent; parent = next_parent(parent + 1)) {
        while (first < links->count && links->items[first].parent.index + 1 < parent) {
            first++;
        }
        const bool stays =
            first < links->count && has_children(scene_node_at(parent), links, first);
        while (ok && !stays && scene_node_at(parent)->first_child) {
            ok = move(scene_node_at(parent)->first_child, SCENE_TOP);
        }
    }
    return ok;
}

// Also those that were left behind, since their entities' ids may be given out again.
static void remove_spare_nodes(void) {
    for (uint32_t number = 1; number < scene->hierarchy.nodes.count; number++) {
        const gft_entity entity = scene_node_at(number)->entity;
        if (!gft_is_null(entity) && !gft_read(entity, scene_member)) {
            scene_node_remove(number);
        }
    }
}

static bool fail_as_damaged(gft_error *error) {
    return gft_fail(error, "its hierarchy is damaged");
}

// The entity's node, which is made as a root if it has none. SCENE_TOP on failure.
static uint32_t node_for(gft_entity entity, gft_error *error) {
    if (!gft_read(entity, scene_member)) {
        fail_as_damaged(error);
        return SCENE_TOP;
    }
    uint32_t number = scene_node_of(entity);
    number = number != SCENE_TOP ? number : scene_node_add(entity, (gft_name){0}, SCENE_TOP);
    if (number == SCENE_TOP) {
        gft_fail(error, "out of memory");
    }
    return number;
}

static bool restore_link(const scene_parent_link *link, gft_error *error) {
    const uint32_t parent = node_for(link->parent, error);
    const uint32_t number = parent != SCENE_TOP ? node_for(link->entity, error) : SCENE_TOP;
    if (number == SCENE_TOP || scene_node_at(number)->parent == parent) {
        return number != SCENE_TOP;
    }
    if (scene_node_is_within(parent, number)) {
        return fail_as_damaged(error);
    }
    if (scene_node_at(number)->parent == SCENE_TOP) {
        scene_node_at(number)->name = link->name;
    }
    return move(number, parent) || gft_fail(error, "out of memory");
}

static bool restore_roots(const root_list *roots, gft_error *error) {
    scene_roots_clear();
    const uint64_t last_old = scene->hierarchy.roots.last_serial;
    for (const scene_root_name *root = roots->items; root < roots->items + roots->count; root++) {
        const uint32_t number = scene_node_of(root->entity);
        scene_node *node = number != SCENE_TOP ? scene_node_at(number) : NULL;
        if (node ? node->parent != SCENE_TOP || node->serial > last_old
                 : !gft_read(root->entity, scene_member)) {
            return fail_as_damaged(error);
        }
        if (node ? !scene_roots_reserve() : !scene_node_add(root->entity, root->name, SCENE_TOP)) {
            return gft_fail(error, "out of memory");
        }
        if (node) {
            node->name = root->name;
            node->serial = scene_root_add(root->entity, root->name);
        }
    }
    return true;
}

static bool is_whole(uint64_t count) {
    for (uint32_t number = SCENE_TOP;
         scene->hierarchy.nodes.count && (number = scene_node_after(number, SCENE_TOP));) {
        count--;
    }
    return count == 0;
}

static bool rebuild(const root_list *roots, const link_list *links, gft_error *error) {
    const bool is_foreign = gft_capture->context()->is_foreign;
    if (is_foreign) {
        scene_clear_nodes();
    }
    bool ok = release_children(links) || gft_fail(error, "out of memory");
    remove_spare_nodes();
    for (uint32_t i = 0; ok && i < links->count; i++) {
        ok = restore_link(&links->items[i], error);
    }
    ok = ok && restore_roots(roots, error) &&
         (!is_foreign || is_whole((uint64_t)roots->count + links->count) || fail_as_damaged(error));
    if (!ok) {
        scene_clear_nodes();
    }
    return ok;
}

bool scene_restore_tree(const scene_captured_tree *captured, gft_error *error) {
    scene_tree_history *history = &scene->hierarchy.history;
    const bool is_foreign = gft_capture->context()->is_foreign;
    if (!is_foreign && captured->gft_unchecked == history->revision && !roots_are_edited() &&
        !scene->hierarchy.children_edited) {
        mark_as_listed(history->revision);
        return true;
    }
    const gft_type *root_type = gft_type_of(scene_root_name);
    const gft_type *link_type = gft_type_of(scene_parent_link);
    const uint32_t root_count = gft_capture->count_values(&captured->roots, root_type);
    const uint32_t link_count = gft_capture->count_values(&captured->children, link_type);
    if ((uint64_t)root_count + link_count > gft_ecs->count()) {
        return fail_as_damaged(error);
    }
    root_list roots = {0};
    link_list links = {0};
    const bool ok = ((gft_array_reserve(&roots, 1) && gft_array_resize(&roots, root_count) &&
                      gft_array_reserve(&links, 1) && gft_array_resize(&links, link_count) &&
                      gft_capture->copy_chunks(&captured->roots, root_type, roots.items) &&
                      gft_capture->copy_chunks(&captured->children, link_type, links.items)) ||
                     gft_fail(error, "out of memory")) &&
                    rebuild(&roots, &links, error);
    gft_array_free(&roots);
    gft_array_free(&links);
    if (ok && !is_foreign && gft_chunk_list_copy(&history->roots, &captured->roots) &&
        gft_chunk_list_copy(&history->children, &captured->children)) {
        history->root_count = root_count;
        mark_as_listed(captured->gft_unchecked);
    } else {
        history->ecs_version = 0;
        scene->hierarchy.children_edited = true;
    }
    return ok;
}
