// Keeps the bodies, and the space that holds their bounds, in step with the world's colliders.
#include "state.h"

// Uses gft_transform, since gft_world_transform depends on the frame rate.
gft_transform collision_pose_of(gft_entity parent, gft_transform pose) {
    for (; !gft_is_null(parent); parent = gft_scene->parent(parent)) {
        const gft_transform *above = gft_read(parent, gft_transform);
        if (above) {
            pose.position = gft_vec3_add(
                above->position,
                gft_quat_rotate(above->rotation, gft_vec3_mul(pose.position, above->scale)));
            pose.rotation = gft_quat_mul(above->rotation, pose.rotation);
            pose.scale = gft_vec3_mul(above->scale, pose.scale);
        }
    }
    return pose;
}

collision_parent_space collision_parent_space_of(gft_entity parent) {
    collision_parent_space frame = {parent, collision_pose_of(parent, gft_defaults(gft_transform)),
                                    gft_affine_identity()};
    for (; !gft_is_null(parent); parent = gft_scene->parent(parent)) {
        const gft_transform *above = gft_read(parent, gft_transform);
        if (above) {
            const gft_affine outer =
                gft_affine_make(above->position, above->rotation, above->scale);
            frame.to_world = gft_affine_mul(&outer, &frame.to_world);
        }
    }
    return frame;
}

// In both lists, the last entry moves into the place of the one that leaves. No result depends on
// their order. There must be room for one more.
static void set_child(collision_body *body, bool is_child) {
    collision_index *index = collision->index;
    if (is_child && !body->is_child) {
        body->child = index->children.count++;
        index->children.items[body->child] = (collision_child){.entity = body->entity};
    } else if (!is_child && body->is_child) {
        const collision_child last = gft_array_pop(&index->children);
        index->children.items[body->child] = last;
        index->bodies.items[last.entity.index].child = body->child;
    }
    body->is_child = is_child;
}

static void set_noticing(collision_body *body, bool is_noticing) {
    collision_index *index = collision->index;
    if (is_noticing && !body->is_noticing) {
        body->noticer = index->noticing.count++;
        index->noticing.items[body->noticer] = body->entity;
    } else if (!is_noticing && body->is_noticing) {
        const gft_entity last = gft_array_pop(&index->noticing);
        index->noticing.items[body->noticer] = last;
        index->bodies.items[last.index].noticer = body->noticer;
    }
    body->is_noticing = is_noticing;
}

static void remove_body(collision_body *body) {
    gft_spatial->remove(collision->index->space, body->proxy);
    set_child(body, false);
    set_noticing(body, false);
    body->entity = (gft_entity){0};
}

// Makes or updates the entity's body. False, with nothing changed, if memory ran out.
static bool place(gft_entity entity, const gft_collider *collider, const gft_transform *transform) {
    collision_index *index = collision->index;
    collision_body *body = &index->bodies.items[entity.index];
    const gft_entity parent = gft_scene->parent(entity);
    const bool is_child = !gft_is_null(parent), is_noticing = collider->notices != 0;
    if ((is_child && !body->is_child &&
         !gft_array_reserve(&index->children, (size_t)index->children.count + 1)) ||
        (is_noticing && !body->is_noticing &&
         !gft_array_reserve(&index->noticing, (size_t)index->noticing.count + 1))) {
        return false;
    }
    const gft_transform pose = collision_pose_of(parent, *transform);
    const collision_shape shape = shape_of(collider, &pose);
    const gft_space_item item = {shape_bounds(&shape), collider->layers, entity.index};
    const gft_box before = shape_bounds(&body->shape);
    if (gft_is_null(body->entity)) {
        if (!gft_spatial->add(index->space, &item, 1, &body->proxy)) {
            return false;
        }
    } else if (memcmp((const uint8_t *)&before, (const uint8_t *)&item.box, sizeof before) != 0 ||
               body->collider.layers != collider->layers) {
        gft_spatial->update(index->space, body->proxy, &item);
    }
    body->entity = entity;
    body->shape = shape;
    body->collider = *collider;
    set_child(body, is_child);
    set_noticing(body, is_noticing);
    return true;
}

// An entity that has regained the component counts as changed, and so gets a new body afterwards.
// False if the ECS cannot tell.
static bool follow_removals(const gft_type *type) {
    gft_entity_list removed;
    if (!gft_ecs->removed(type, collision->index->checkpoint, &removed)) {
        return false;
    }
    for (uint32_t i = 0; i < removed.count; i++) {
        collision_body *body = collision_body_of(removed.items[i]);
        if (body) {
            remove_body(body);
        }
    }
    return true;
}

static void remove_all_bodies(void) {
    collision_index *index = collision->index;
    for (uint32_t i = 0; i < index->bodies.count; i++) {
        if (!gft_is_null(index->bodies.items[i].entity)) {
            remove_body(&index->bodies.items[i]);
        }
    }
    index->checkpoint = 0;
}

// False if memory ran out for any of them.
static bool follow_changes(void) {
    const gft_term terms[] = {GFT_TERM(READ, gft_collider), GFT_TERM(READ, gft_transform),
                              GFT_TERM(CHANGED, gft_collider), GFT_TERM(CHANGED, gft_transform)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    bool complete = true;
    for (gft_block block = {.since = collision->index->checkpoint}; gft_ecs->next(query, &block);) {
        const gft_collider *colliders = gft_column(&block, gft_collider, 0);
        const gft_transform *transforms = gft_column(&block, gft_transform, 1);
        for (uint32_t row = 0; row < block.count; row++) {
            complete &= place(block.entities[row], &colliders[row], &transforms[row]);
        }
    }
    return complete;
}

// A child moves with its parents without changing itself. This goes backwards, because one whose
// parent has gone leaves the list.
static void follow_parents(void) {
    collision_index *index = collision->index;
    for (uint32_t i = index->children.count; i-- > 0;) {
        const gft_entity entity = index->children.items[i].entity;
        const gft_collider *collider = gft_read(entity, gft_collider);
        const gft_transform *transform = gft_read(entity, gft_transform);
        if (collider && transform && place(entity, collider, transform) &&
            index->bodies.items[entity.index].is_child) {
            index->children.items[i].frame = collision_parent_space_of(gft_scene->parent(entity));
        }
    }
}

void collision_update_bodies(void) {
    collision_index *index = collision->index;
    if (gft_ecs->index_limit() > index->bodies.count &&
        !gft_array_resize(&index->bodies, gft_ecs->index_limit())) {
        gft_log_error("the colliders cannot be followed: out of memory");
        return;
    }
    // Both are always asked for, since the first request for a type starts its log.
    bool followed = follow_removals(gft_type_of(gft_collider));
    followed &= follow_removals(gft_type_of(gft_transform));
    if (!followed) {
        remove_all_bodies();
    }
    // After a failure the checkpoint stays, so that the next update tries again.
    if (follow_changes()) {
        index->checkpoint = gft_ecs->checkpoint();
    } else {
        gft_log_error("a collider is left out: out of memory");
    }
    follow_parents();
}
