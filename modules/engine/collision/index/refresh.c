// Keeps the colliders in step with the world. Only those that have changed, or whose ancestors
// have, are placed again.
#include "../state.h"

static bool same_bytes(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

// Places the root and all below it, but no branch twice in one update. False if memory ran out.
static bool place_branch(collision_node *root) {
    const uint64_t update = collision->index->hierarchy.update;
    bool complete = true;
    for (collision_node *node = root; node;) {
        const bool is_new = node->placed_in != update;
        node->placed_in = update;
        complete &= !is_new || collision_place(node);
        node = collision_next_node(node, root, is_new);
    }
    return complete;
}

// If memory runs out, the nodes stay stale, so that the next update tries again.
static bool place_stale_nodes(void) {
    collision_hierarchy *hierarchy = &collision->index->hierarchy;
    hierarchy->update++;
    bool complete = true;
    for (uint32_t i = 0; i < hierarchy->stale.count; i++) {
        complete &= place_branch(collision_node_at(hierarchy->stale.items[i]));
    }
    while (complete && hierarchy->stale.count) {
        collision_node *node = collision_node_at(gft_array_pop(&hierarchy->stale));
        node->stale = false;
        collision_prune(node);
    }
    return complete;
}

// False if the ECS cannot tell.
static bool mark_removed(const gft_type *type) {
    gft_entity_list removed;
    if (!gft_ecs->removed(type, collision->index->checkpoint, &removed)) {
        return false;
    }
    for (uint32_t i = 0; i < removed.count; i++) {
        if (collision_node_of(removed.items[i])) {
            collision_mark_stale(removed.items[i]);
        }
    }
    return true;
}

// This comes before any node is made, since a new entity may have the index of a destroyed one.
static void remove_destroyed(void) {
    collision_hierarchy *hierarchy = &collision->index->hierarchy;
    for (uint32_t i = 0; i < hierarchy->stale.count;) {
        collision_node *node = collision_node_at(hierarchy->stale.items[i]);
        if (gft_ecs->alive(node->entity)) {
            i++;
            continue;
        }
        gft_array_swap_remove(&hierarchy->stale, i);
        node->stale = false;
        collision_remove(node->entity);
        collision_remove_node(node);
    }
}

static void remove_everything(void) {
    collision_index *index = collision->index;
    collision_hierarchy *hierarchy = &index->hierarchy;
    index->has_all_changes = index->is_log_complete = false;
    for (uint32_t slot = 0; slot < index->placed.count; slot++) {
        collision_unplace(slot);
    }
    index->placed.count = index->entries.count = 0;
    hierarchy->nodes.count = hierarchy->stale.count = hierarchy->bare.count = 0;
    hierarchy->child_count = 0;
    index->checkpoint = 0;
}

// Most of what moves is a root with one collider and nothing else about it changed.
static void follow_transform(collision_node *node, const gft_transform *transform) {
    const gft_entity parent = gft_scene->parent(node->entity);
    const bool is_in_place = !node->bare && gft_same(node->parent, parent);
    if (is_in_place && same_bytes(&node->transform, transform, sizeof *transform)) {
        return;
    }
    if (is_in_place && gft_is_null(parent) && !node->first_child && !node->stale &&
        same_bytes(&node->transform.scale, &transform->scale, sizeof transform->scale) &&
        collision_placed_of(node->entity)) {
        node->transform = *transform;
        collision_move_root(node);
    } else {
        collision_mark_stale(node->entity);
    }
}

// The ECS reports changes by groups of rows, so most of the rows may be as they were.
static void follow_moves(bool with_collider) {
    const gft_term terms[] = {
        GFT_TERM(READ, gft_transform),
        GFT_TERM(CHANGED, gft_transform),
        {&gft_type_of(gft_collider), with_collider ? GFT_ACCESS_WITH : GFT_ACCESS_WITHOUT}};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    for (gft_block block = {.since = collision->index->checkpoint}; gft_ecs->next(query, &block);) {
        const gft_transform *transforms = gft_column(&block, gft_transform, 0);
        for (uint32_t row = 0; row < block.count; row++) {
            collision_node *node = collision_node_of(block.entities[row]);
            if (node) {
                follow_transform(node, &transforms[row]);
            } else if (with_collider) {
                collision_mark_stale(block.entities[row]);
            }
        }
    }
}

// Whether the entity's component in this row of the block is not what its node was made from.
typedef bool (*differs_fn)(const gft_block *block, uint32_t row);

static bool collider_differs(const gft_block *block, uint32_t row) {
    const collision_entry *entry = collision_entry_at(block->entities[row].index);
    return !gft_same(entry->entity, block->entities[row]) ||
           !same_bytes(&entry->collider, (const gft_collider *)block->columns[0] + row,
                       sizeof entry->collider);
}

static bool body_differs(const gft_block *block, uint32_t row) {
    const collision_node *node = collision_node_of(block->entities[row]);
    return node &&
           node->mobility != collision_mobility_of((const gft_body *)block->columns[0] + row);
}

static bool surface_differs(const gft_block *block, uint32_t row) {
    return collision_node_of(block->entities[row]) != NULL;
}

static bool platform_differs(const gft_block *block, uint32_t row) {
    return collision_entry_at(block->entities[row].index)->is_platform !=
           gft_column(block, gft_one_way, 0)[row].enabled;
}

static bool model_differs(const gft_block *block, uint32_t row) {
    const collision_entry *entry = collision_entry_at(block->entities[row].index);
    return gft_same(entry->entity, block->entities[row]) &&
           collision_needs_model(&entry->collider) && !entry->outline &&
           !gft_same(entry->model, collision_model_of(entry->entity));
}

static bool outline_differs(const gft_block *block, uint32_t row) {
    const collision_entry *entry = collision_entry_at(block->entities[row].index);
    return gft_same(entry->entity, block->entities[row]) &&
           collision_needs_model(&entry->collider) &&
           entry->outline !=
               collision_outline_key((const gft_collider_outline *)block->columns[0] + row);
}

// `with` is another component that the entities have.
GFT_INLINE void mark_changed(const gft_type *const *type, const gft_type *const *with,
                             differs_fn differs) {
    const gft_term terms[] = {
        {type, GFT_ACCESS_READ}, {type, GFT_ACCESS_CHANGED}, {with, GFT_ACCESS_WITH}};
    const gft_query query = gft_ecs->query(terms, with ? 3 : 2);
    for (gft_block block = {.since = collision->index->checkpoint}; gft_ecs->next(query, &block);) {
        for (uint32_t row = 0; row < block.count; row++) {
            if (differs(&block, row)) {
                collision_mark_stale(block.entities[row]);
            }
        }
    }
}

static void mark_edits(void) {
    mark_changed(&gft_type_of(gft_collider), &gft_type_of(gft_transform), collider_differs);
    mark_changed(&gft_type_of(gft_surface), NULL, surface_differs);
    mark_changed(&gft_type_of(gft_one_way), &gft_type_of(gft_collider), platform_differs);
    if (collision->index->has_solver) {
        mark_changed(&gft_type_of(gft_body), &gft_type_of(gft_transform), body_differs);
    }
    if (collision->index->follows_models) {
        mark_changed(&gft_type_of(gft_drawable), &gft_type_of(gft_collider), model_differs);
        mark_changed(&gft_type_of(gft_collider_model), &gft_type_of(gft_collider), model_differs);
        mark_changed(&gft_type_of(gft_collider_outline), &gft_type_of(gft_collider),
                     outline_differs);
    }
}

// False if the ECS cannot tell. Each is always asked for, since the first request starts its log.
static bool mark_removals(void) {
    bool followed = mark_removed(gft_type_of(gft_collider));
    followed &= mark_removed(gft_type_of(gft_transform));
    followed &= mark_removed(gft_type_of(gft_surface));
    followed &= mark_removed(gft_type_of(gft_one_way));
    followed &= !collision->index->has_solver || mark_removed(gft_type_of(gft_body));
    if (collision->index->follows_models) {
        followed &= mark_removed(gft_type_of(gft_drawable));
        followed &= mark_removed(gft_type_of(gft_collider_model));
        followed &= mark_removed(gft_type_of(gft_collider_outline));
    }
    return followed;
}

// Gives every entity a slot.
static bool make_room(void) {
    collision_index *index = collision->index;
    collision_hierarchy *hierarchy = &index->hierarchy;
    const uint32_t count = gft_ecs->index_limit();
    return count <= hierarchy->nodes.count ||
           (gft_array_reserve(&hierarchy->stale, count) &&
            gft_array_reserve(&hierarchy->bare, count) &&
            gft_array_reserve(&index->flying, count) && gft_array_resize(&index->entries, count) &&
            gft_array_resize(&index->placed, count) && gft_array_resize(&hierarchy->nodes, count));
}

void collision_update_colliders(void) {
    collision_index *index = collision->index;
    const bool had_solver = index->has_solver, followed_models = index->follows_models;
    index->has_solver = collision_has_solver();
    index->flying.count = 0;
    const bool has_new_plane = collision_follow_plane();
    if (!mark_removals() || index->checkpoint == 0 || had_solver != index->has_solver ||
        has_new_plane) {
        remove_everything();
    }
    if (!make_room()) {
        gft_log_error("the colliders cannot be followed: out of memory");
        return;
    }
    collision_poll_bare_nodes();
    remove_destroyed();
    collision_follow_models();
    collision_trim_outlines();
    mark_edits();
    follow_moves(true);
    if (index->hierarchy.child_count) {
        follow_moves(false);
    }

    collision_read_stale_nodes();
    if (!place_stale_nodes()) {
        gft_log_error("a collider is left out: out of memory");
    }
    if (index->follows_models && !followed_models) {
        (void)mark_removals(); // to start the logs
    }
    index->checkpoint = gft_ecs->moment();
}
