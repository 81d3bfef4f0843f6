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

static void place(gft_entity entity, const gft_collider *collider, const gft_transform *transform) {
    collision_index *index = collision->index;
    collision_body *body = &index->bodies.items[entity.index];
    const gft_entity parent = gft_scene->parent(entity);
    const gft_transform pose = collision_pose_of(parent, *transform);
    const collision_shape shape = shape_of(collider, &pose);
    const gft_space_item item = {shape_bounds(&shape), collider->layers, entity.index};
    const gft_box before = shape_bounds(&body->shape);
    if (gft_is_null(body->entity)) {
        if (!gft_spatial->add(index->space, &item, 1, &body->proxy)) {
            gft_log_error("a collider is left out: out of memory");
            return;
        }
    } else if (memcmp((const uint8_t *)&before, (const uint8_t *)&item.box, sizeof before) != 0 ||
               body->collider.layers != collider->layers) {
        gft_spatial->update(index->space, body->proxy, &item);
    }
    index->lists_are_stale |= !gft_same(body->entity, entity) ||
                              body->is_child == gft_is_null(parent) ||
                              !body->collider.notices != !collider->notices;
    *body = (collision_body){.entity = entity,
                             .proxy = body->proxy,
                             .shape = shape,
                             .collider = *collider,
                             .is_child = !gft_is_null(parent),
                             .census = index->census};
}

// With `since` 0 it is all of them.
static void place_changed(uint64_t since) {
    const gft_term terms[] = {GFT_TERM(READ, gft_collider), GFT_TERM(READ, gft_transform),
                              GFT_TERM(CHANGED, gft_collider), GFT_TERM(CHANGED, gft_transform)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    for (gft_block block = {.since = since}; gft_ecs->next(query, &block);) {
        const gft_collider *colliders = gft_column(&block, gft_collider, 0);
        const gft_transform *transforms = gft_column(&block, gft_transform, 1);
        for (uint32_t row = 0; row < block.count; row++) {
            place(block.entities[row], &colliders[row], &transforms[row]);
        }
    }
}

// When entities or components have come or gone, counts the bodies that are still there, and makes
// those that are new.
static void take_census(void) {
    collision_index *index = collision->index;
    const gft_term terms[] = {GFT_TERM(READ, gft_collider), GFT_TERM(READ, gft_transform)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    index->census++;
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        for (uint32_t row = 0; row < block.count; row++) {
            collision_body *body = &index->bodies.items[block.entities[row].index];
            if (gft_same(body->entity, block.entities[row])) {
                body->census = index->census;
            } else {
                place(block.entities[row], gft_column(&block, gft_collider, 0) + row,
                      gft_column(&block, gft_transform, 1) + row);
            }
        }
    }
    for (uint32_t i = 0; i < index->bodies.count; i++) {
        collision_body *body = &index->bodies.items[i];
        if (!gft_is_null(body->entity) && body->census != index->census) {
            gft_spatial->remove(index->space, body->proxy);
            body->entity = (gft_entity){0};
            index->lists_are_stale = true;
        }
    }
}

static void make_lists(void) {
    collision_index *index = collision->index;
    index->children.count = index->noticing.count = 0;
    index->lists_are_stale = false;
    for (uint32_t i = 0; i < index->bodies.count; i++) {
        const collision_body *body = &index->bodies.items[i];
        if (!gft_is_null(body->entity) &&
            ((body->is_child &&
              !gft_array_push(&index->children, (collision_child){.entity = body->entity})) ||
             (body->collider.notices && !gft_array_push(&index->noticing, body->entity)))) {
            index->lists_are_stale = true;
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
    place_changed(index->checkpoint);
    index->checkpoint = gft_ecs->checkpoint();
    if (index->world_version != gft_ecs->version()) {
        index->world_version = gft_ecs->version();
        take_census();
    }
    if (index->lists_are_stale) {
        make_lists();
    }
    for (uint32_t i = 0; i < index->children.count; i++) { // a parent may have moved
        collision_child *child = &index->children.items[i];
        const gft_collider *collider = gft_read(child->entity, gft_collider);
        const gft_transform *transform = gft_read(child->entity, gft_transform);
        if (collider && transform) {
            place(child->entity, collider, transform);
            child->frame = collision_parent_space_of(gft_scene->parent(child->entity));
            index->bodies.items[child->entity.index].child = i;
        }
    }
}
