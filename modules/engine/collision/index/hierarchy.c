// A copy of the branches of the scene's hierarchy that lead to colliders. It tells which colliders
// an entity carries along when it moves, and where their ancestors were at the last refresh.
#include "../state.h"

// In 2D, a copy in `room` that is scaled along Z as it is along X, so that what is round takes no
// notice of the scale along Z.
static const gft_transform *flattened(const gft_transform *transform, gft_transform *room) {
    if (!transform || !collision->index->is_2d) {
        return transform;
    }
    *room = *transform;
    room->scale.z = gft_abs(room->scale.x);
    return room;
}

// Returns the entity's transform, or NULL, and steps to its parent. This does not use
// gft_world_transform, which depends on the frame rate.
static const gft_transform *climb(gft_entity *entity, collision_moment moment,
                                  gft_transform *room) {
    if (moment == COLLISION_NOW) {
        const gft_transform *transform = gft_read(*entity, gft_transform);
        *entity = gft_scene->parent(*entity);
        return flattened(transform, room);
    }
    const collision_node *node = collision_node_at(entity->index + 1);
    *entity = node->parent;
    return node->bare ? NULL : flattened(&node->transform, room);
}

gft_affine collision_parent_matrix(gft_entity parent, collision_moment moment) {
    gft_affine matrix = gft_affine_identity();
    while (!gft_is_null(parent)) {
        gft_transform room;
        const gft_transform *above = climb(&parent, moment, &room);
        if (above) {
            const gft_affine outer = gft_transform_matrix(above);
            matrix = gft_affine_mul(&outer, &matrix);
        }
    }
    return matrix;
}

// False if unequal scales above a turn make what no one transform can.
static bool compose(gft_entity parent, gft_transform *pose, collision_moment moment) {
    bool is_exact = true;
    while (!gft_is_null(parent)) {
        gft_transform room;
        const gft_transform *above = climb(&parent, moment, &room);
        if (!above) {
            continue;
        }
        const gft_quat turn = pose->rotation;
        if ((above->scale.x != above->scale.y || above->scale.x != above->scale.z) &&
            (turn.x != 0 || turn.y != 0 || turn.z != 0)) {
            is_exact = false;
        }
        pose->position = gft_vec3_add(
            above->position,
            gft_quat_rotate(above->rotation, gft_vec3_mul(pose->position, above->scale)));
        pose->rotation = gft_quat_mul(above->rotation, turn);
        pose->scale = gft_vec3_mul(above->scale, pose->scale);
    }
    return is_exact;
}

gft_volume collision_volume_in(gft_entity parent, const gft_transform *transform,
                               const gft_collider *collider, const gft_geometry *geometry,
                               collision_moment moment, gft_quat *rotation) {
    gft_transform room;
    transform = flattened(transform, &room);
    gft_transform pose = *transform;
    if (compose(parent, &pose, moment)) {
        if (rotation) {
            *rotation = gft_quat_normalize(pose.rotation);
        }
        return collision_flatten_volume(volume_posed(collider, geometry, &pose));
    }
    const gft_affine above = collision_parent_matrix(parent, moment),
                     own = gft_transform_matrix(transform);
    const gft_affine matrix = gft_affine_mul(&above, &own);
    gft_volume volume = volume_mapped(collider, geometry, &matrix);
    if (volume.shape == GFT_SHAPE_SPHERE) {
        volume.radius = volume_posed(collider, NULL, &pose).radius; // which no turn changes
    }
    if (rotation) {
        gft_affine_split(&matrix, &pose.position, rotation, &pose.scale);
    }
    return collision_flatten_volume(volume);
}

bool collision_is_within(gft_entity entity, gft_entity ancestor) {
    while (!gft_is_null(entity) && !gft_same(entity, ancestor)) {
        entity = collision_node_at(entity.index + 1)->parent;
    }
    return !gft_is_null(entity);
}

collision_node *collision_next_node(const collision_node *node, const collision_node *root,
                                    bool descends) {
    if (descends && node->first_child) {
        return collision_node_at(node->first_child);
    }
    while (node != root && !node->next) {
        node = collision_node_at(node->parent.index + 1);
    }
    return node == root ? NULL : collision_node_at(node->next);
}

void collision_mark_stale(gft_entity entity) {
    collision_hierarchy *hierarchy = &collision->index->hierarchy;
    collision_node *node = collision_node_at(entity.index + 1);
    node->entity = entity;
    if (!node->stale) {
        node->stale = true;
        hierarchy->stale.items[hierarchy->stale.count++] = entity.index + 1;
    }
}

// The ECS reports a new parent as a change of the transform, so it cannot report these nodes.
void collision_poll_bare_nodes(void) {
    const collision_hierarchy *hierarchy = &collision->index->hierarchy;
    for (uint32_t i = 0; i < hierarchy->bare.count; i++) {
        const collision_node *node = collision_node_at(hierarchy->bare.items[i]);
        if (!gft_ecs->alive(node->entity) ||
            !gft_same(gft_scene->parent(node->entity), node->parent)) {
            collision_mark_stale(node->entity);
        }
    }
}

static void set_bare(collision_node *node, bool is_bare) {
    collision_hierarchy *hierarchy = &collision->index->hierarchy;
    if (is_bare && !node->bare) {
        hierarchy->bare.items[hierarchy->bare.count++] = node->entity.index + 1;
        node->bare = hierarchy->bare.count;
    } else if (!is_bare && node->bare) {
        collision_node_at(gft_array_last(&hierarchy->bare))->bare = node->bare;
        gft_array_swap_remove(&hierarchy->bare, node->bare - 1);
        node->bare = 0;
    }
}

// Makes the node a root. Returns the parent that it had, or NULL.
static collision_node *detach(collision_node *node) {
    collision_node *above = collision_node_of(node->parent);
    if (above) {
        *(node->previous ? &collision_node_at(node->previous)->next : &above->first_child) =
            node->next;
        if (node->next) {
            collision_node_at(node->next)->previous = node->previous;
        }
        node->parent = (gft_entity){0};
        node->previous = node->next = 0;
        collision->index->hierarchy.child_count--;
    }
    return above;
}

// The node is a root.
static void attach_to(collision_node *node, gft_entity parent) {
    if (!collision_node_of(parent)) {
        collision_mark_stale(parent);
    }
    collision_node *above = collision_node_at(parent.index + 1);
    node->parent = parent;
    node->next = above->first_child;
    above->first_child = node->entity.index + 1;
    if (node->next) {
        collision_node_at(node->next)->previous = above->first_child;
    }
    collision->index->hierarchy.child_count++;
}

// Empties the slot of a node that has no children. Returns the parent that it had, or NULL.
static collision_node *remove_leaf(collision_node *node) {
    collision_node *above = detach(node);
    set_bare(node, false);
    node->entity = (gft_entity){0};
    return above;
}

void collision_prune(collision_node *node) {
    while (node && !node->first_child && !node->stale &&
           gft_is_null(collision_entry_at((uint32_t)(node - collision_node_at(1)))->entity)) {
        node = remove_leaf(node);
    }
}

void collision_remove_node(collision_node *node) {
    while (node->first_child) {
        collision_node *child = collision_node_at(node->first_child);
        detach(child);
        collision_mark_stale(child->entity);
    }
    collision_prune(remove_leaf(node));
}

static void read_node(collision_node *node) {
    const gft_transform *transform = gft_read(node->entity, gft_transform);
    set_bare(node, !transform);
    if (transform) {
        node->transform = *transform;
    }
    const gft_body *body =
        transform && collision->index->has_solver ? gft_read(node->entity, gft_body) : NULL;
    node->mobility = collision_mobility_of(body);
    node->has_surface = gft_read(node->entity, gft_surface) != NULL;
    const gft_entity parent = gft_scene->parent(node->entity);
    if (!gft_same(parent, node->parent)) {
        collision_node *former = detach(node);
        if (gft_ecs->alive(parent)) {
            attach_to(node, parent);
        }
        collision_prune(former);
    }
}

// The list grows meanwhile, by the new ancestors.
void collision_read_stale_nodes(void) {
    const collision_hierarchy *hierarchy = &collision->index->hierarchy;
    for (uint32_t i = 0; i < hierarchy->stale.count; i++) {
        read_node(collision_node_at(hierarchy->stale.items[i]));
    }
}
