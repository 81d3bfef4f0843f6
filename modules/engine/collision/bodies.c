// Keeps the bodies, and the spaces that hold their bounds, in step with the world's colliders. Only
// those that have changed, or whose ancestors have, are placed again.
#include "state.h"

static bool same_bytes(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

static gft_space space_for(const gft_collider *collider) {
    return collider->layers ? collision->index->space : collision->index->sensors;
}

// Call it before the slot's body changes.
static void note_change(uint32_t slot) {
    collision_index *index = collision->index;
    collision_body *body = &index->bodies.items[slot];
    if (index->has_all_changes && body->changed_in != index->search) {
        body->changed_in = index->search;
        const collision_change change = {slot, body->entity, shape_bounds(&body->shape),
                                         body->collider.layers};
        index->has_all_changes = gft_array_push(&index->changes, change);
    }
}

// Call it before the body takes a new collider. There must be room for one more in the list, on
// whose order no result depends.
static void set_noticing(collision_body *body, bool is_noticing) {
    collision_index *index = collision->index;
    if (is_noticing && !body->collider.notices) {
        body->noticer = index->noticing.count++;
        index->noticing.items[body->noticer] = body->entity;
    } else if (!is_noticing && body->collider.notices) {
        index->bodies.items[gft_array_last(&index->noticing).index].noticer = body->noticer;
        gft_array_swap_remove(&index->noticing, body->noticer);
    }
}

// The entity need not have one.
static void remove_body(gft_entity entity) {
    collision_body *body = collision_body_of(entity);
    if (body) {
        note_change(entity.index);
        gft_spatial->remove(space_for(&body->collider), body->proxy);
        set_noticing(body, false);
        *body = (collision_body){.changed_in = body->changed_in};
    }
}

// Gives the body's proxy the new bounds and layers. False, with nothing changed, if memory ran out.
static bool move_proxy(uint32_t slot, const gft_collider *collider, const collision_shape *shape) {
    collision_body *body = &collision->index->bodies.items[slot];
    const gft_space former = space_for(&body->collider), space = space_for(collider);
    const gft_space_item item = {shape_bounds(shape),
                                 collider->layers ? collider->layers : GFT_ALL_LAYERS, slot};
    if (!gft_is_null(body->entity) && gft_same(space, former)) {
        return gft_spatial->update(space, body->proxy, &item);
    }
    gft_proxy proxy;
    if (!gft_spatial->add(space, &item, 1, &proxy)) {
        return false;
    }
    gft_spatial->remove(former, body->proxy);
    body->proxy = proxy;
    return true;
}

// Makes, updates or removes the node's body. False, with nothing changed, if memory ran out.
static bool place(const collision_node *node) {
    collision_index *index = collision->index;
    const gft_collider *collider = node->bare ? NULL : gft_read(node->entity, gft_collider);
    if (!collider) {
        remove_body(node->entity);
        return true;
    }
    collision_body *body = &index->bodies.items[node->entity.index];
    const gft_transform pose =
        collision_pose_of(node->parent, node->transform, COLLISION_LAST_REFRESH);
    const collision_shape shape = shape_of(collider, &pose);
    note_change(node->entity.index);
    if ((collider->notices && !body->collider.notices &&
         !gft_array_reserve(&index->noticing, (size_t)index->noticing.count + 1)) ||
        !move_proxy(node->entity.index, collider, &shape)) {
        return false;
    }
    body->entity = node->entity;
    body->shape = shape;
    set_noticing(body, collider->notices != 0);
    memcpy(&body->collider, collider, sizeof *collider); // with its padding, which is compared
    return true;
}

// Places the root and all below it, but no branch twice in one update. False if memory ran out.
static bool place_branch(collision_node *root) {
    const uint64_t update = collision->index->hierarchy.update;
    bool complete = true;
    for (collision_node *node = root;;) {
        const bool is_new = node->placed_in != update;
        node->placed_in = update;
        complete &= !is_new || place(node);
        if (is_new && node->first_child) {
            node = collision_node_at(node->first_child);
            continue;
        }
        while (node != root && !node->next) {
            node = collision_node_at(node->parent.index + 1);
        }
        if (node == root) {
            return complete;
        }
        node = collision_node_at(node->next);
    }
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
        remove_body(node->entity);
        collision_remove_node(node);
    }
}

static void remove_everything(void) {
    collision_index *index = collision->index;
    collision_hierarchy *hierarchy = &index->hierarchy;
    for (uint32_t i = 0; i < index->bodies.count; i++) {
        const collision_body *body = &index->bodies.items[i];
        if (!gft_is_null(body->entity)) {
            gft_spatial->remove(space_for(&body->collider), body->proxy);
        }
    }
    index->bodies.count = index->noticing.count = 0;
    hierarchy->nodes.count = hierarchy->stale.count = hierarchy->bare.count = 0;
    hierarchy->child_count = 0;
    index->has_all_changes = false;
    index->checkpoint = 0;
}

// The ECS reports changes by groups of rows, so most of the rows may be as they were.
static void mark_moved(bool with_collider) {
    const gft_term terms[] = {
        GFT_TERM(READ, gft_transform),
        GFT_TERM(CHANGED, gft_transform),
        {&gft_type_of(gft_collider), with_collider ? GFT_ACCESS_WITH : GFT_ACCESS_WITHOUT}};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    for (gft_block block = {.since = collision->index->checkpoint}; gft_ecs->next(query, &block);) {
        const gft_transform *transforms = gft_column(&block, gft_transform, 0);
        for (uint32_t row = 0; row < block.count; row++) {
            const gft_entity entity = block.entities[row];
            const collision_node *node = collision_node_of(entity);
            if (node ? node->bare ||
                           !same_bytes(&node->transform, &transforms[row], sizeof *transforms) ||
                           !gft_same(node->parent, gft_scene->parent(entity))
                     : with_collider) {
                collision_mark_stale(entity);
            }
        }
    }
}

static void mark_changed_colliders(void) {
    const gft_term terms[] = {GFT_TERM(READ, gft_collider), GFT_TERM(CHANGED, gft_collider),
                              GFT_TERM(WITH, gft_transform)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    for (gft_block block = {.since = collision->index->checkpoint}; gft_ecs->next(query, &block);) {
        const gft_collider *colliders = gft_column(&block, gft_collider, 0);
        for (uint32_t row = 0; row < block.count; row++) {
            const collision_body *body = collision_body_of(block.entities[row]);
            if (!body || !same_bytes(&body->collider, &colliders[row], sizeof *colliders)) {
                collision_mark_stale(block.entities[row]);
            }
        }
    }
}

// Gives every entity a slot.
static bool make_room(void) {
    collision_index *index = collision->index;
    collision_hierarchy *hierarchy = &index->hierarchy;
    const uint32_t count = gft_ecs->index_limit();
    return count <= hierarchy->nodes.count ||
           (gft_array_reserve(&hierarchy->stale, count) &&
            gft_array_reserve(&hierarchy->bare, count) && gft_array_resize(&index->bodies, count) &&
            gft_array_resize(&hierarchy->nodes, count));
}

void collision_update_bodies(void) {
    collision_index *index = collision->index;
    // Both are always asked for, since the first request for a type starts its log.
    bool followed = mark_removed(gft_type_of(gft_collider));
    followed &= mark_removed(gft_type_of(gft_transform));
    if (!followed || index->checkpoint == 0) {
        remove_everything();
    }
    if (!make_room()) {
        gft_log_error("the colliders cannot be followed: out of memory");
        return;
    }
    collision_poll_bare_nodes();
    remove_destroyed();
    mark_moved(true);
    if (index->hierarchy.child_count) {
        mark_moved(false);
    }
    mark_changed_colliders();
    index->checkpoint = gft_ecs->moment();
    collision_read_stale_nodes();
    if (!place_stale_nodes()) {
        gft_log_error("a collider is left out: out of memory");
    }
}
