// The collision module's lasting state, and what its files share.
#ifndef COLLISION_STATE_H
#define COLLISION_STATE_H

#include "shapes.h"

#include <graft/array.h>
#include <graft/jobs.h>
#include <graft/module.h>

// A collider as the queries see it. Its tag in the space is its entity's index.
GFT_STRUCT(collision_body,
    (gft_entity, entity), // null while the slot is empty
    (gft_proxy, proxy),
    (collision_shape, shape),
    (gft_collider, collider),
    (bool, is_child),
    (uint64_t, census)); // the last that counted it

GFT_STRUCT(collision_pair, (gft_entity, entity), (gft_entity, other));

// All of this follows from the world, and so is not saved.
GFT_STRUCT(collision_index,
    (gft_space, space),
    (array(collision_body), bodies), // by the entity's index
    (array(gft_entity), children),   // the bodies that have a parent
    (array(gft_entity), noticing),   // the bodies that notice any layer
    (array(gft_touch_began), found),
    (uint64_t, census),
    (uint64_t, world_version),
    (uint64_t, checkpoint),
    (bool, lists_are_stale));

// The touches are saved, so that one which had begun does not begin again. They are in order.
GFT_STATE(collision_state, collision,
    (pointer(collision_index), index),
    (array(collision_pair), touches));

static inline uint64_t collision_rank(gft_entity entity) {
    return (uint64_t)entity.index << 32 | entity.generation;
}

// NULL if the queries do not know the entity.
static inline const collision_body *collision_body_of(gft_entity entity) {
    const collision_index *index = collision->index;
    const collision_body *body =
        entity.index < index->bodies.count ? &index->bodies.items[entity.index] : NULL;
    return body && !gft_is_null(entity) && gft_same(body->entity, entity) ? body : NULL;
}

void collision_post_touches(void);

// These are gft_collision's.
gft_slide collision_slide(gft_entity entity, gft_transform *transform, gft_vec3 motion,
                          uint32_t mask);
gft_contact collision_ray(const gft_ray *ray, uint32_t mask);
gft_contact collision_nearest(gft_vec3 point, float reach, uint32_t mask);
uint32_t collision_within(gft_vec3 center, float radius, uint32_t mask, gft_entity *entities,
                          uint32_t capacity);
bool collision_touching(gft_entity entity, gft_entity other);
void collision_refresh(void);

#endif
