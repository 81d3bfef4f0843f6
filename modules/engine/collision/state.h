// The collision module's lasting state, and what its files share.
#ifndef COLLISION_STATE_H
#define COLLISION_STATE_H

#include "shapes.h"

#include <graft/array.h>
#include <graft/jobs.h>
#include <graft/module.h>

#include <stdatomic.h>

// A collider as the queries see it. Its tag in the space is its entity's index.
GFT_STRUCT(collision_body,
    (gft_entity, entity), // null while the slot is empty
    (gft_proxy, proxy),
    (collision_shape, shape),
    (gft_collider, collider),
    (bool, is_child),
    (bool, is_noticing),
    (uint32_t, child),   // its place in collision_index.children, if `is_child`
    (uint32_t, noticer), // its place in collision_index.noticing, if `is_noticing`
    (uint64_t, travel)); // of its slides, in COLLISION_SUBSTEP; zero outside a sweep

// The space that a parent gives its children.
GFT_STRUCT(collision_parent_space,
    (gft_entity, parent),
    (gft_transform, pose),   // the parent's, in the world
    (gft_affine, to_world)); // exact also where unequal scales and turns make a shear

GFT_STRUCT(collision_child, (gft_entity, entity), (collision_parent_space, frame));

// The unit of `travel`: this much is the longest substep that cannot tunnel through anything.
enum { COLLISION_SUBSTEP = 1024 };

// One call of `slide`.
GFT_STRUCT(collision_move,
    (gft_entity, entity),
    (uint64_t, order),   // rises from one slide of an entity to its next
    (gft_vec3, from),    // the transform's position before the call
    (gft_vec3, to),      // and after it
    (uint32_t, travel),  // in COLLISION_SUBSTEP
    (uint32_t, worker),  // whose trail has its points
    (uint32_t, first),   // its first point there: the start, then each substep's end
    (uint32_t, count));

// The slides that one worker has made since the last sweep.
GFT_STRUCT(collision_trail,
    (array(collision_move), moves),
    (array(gft_vec3), points),
    (bool, out_of_memory),           // memory ran out
    (fixed(uint8_t, 64), gap)); // keeps the next worker off this one's cache line

typedef _Atomic uint64_t collision_counter;
GFT_LEAF(collision_counter, GFT_KIND_UINT, NULL);

GFT_STRUCT(collision_touch,
    (gft_touch_began, event),
    (bool, passed)); // a slide entered it, and may have left it again

GFT_STRUCT(collision_pair, (gft_entity, entity), (gft_entity, other));

// All of this follows from the world, and so is not saved.
GFT_STRUCT(collision_index,
    (gft_space, space),
    (array(collision_body), bodies), // by the entity's index
    (array(collision_child), children), // the bodies that have a parent
    (array(gft_entity), noticing),   // the bodies that notice any layer
    (array(collision_touch), found),
    (array(collision_trail), trails), // by worker
    (collision_counter, move_count),
    (uint64_t, checkpoint)); // the ECS's, when the bodies were last updated

// The touches are saved, so that one which had begun does not begin again. They are in order.
GFT_STATE(collision_state, collision,
    (pointer(collision_index), index),
    (array(collision_pair), touches),
    (array(collision_touch), passes)); // of slides since the last step ended

static inline uint64_t collision_rank(gft_entity entity) {
    return (uint64_t)entity.index << 32 | entity.generation;
}

// NULL if the queries do not know the entity.
static inline collision_body *collision_body_of(gft_entity entity) {
    const collision_index *index = collision->index;
    collision_body *body =
        entity.index < index->bodies.count ? &index->bodies.items[entity.index] : NULL;
    return body && !gft_is_null(entity) && gft_same(body->entity, entity) ? body : NULL;
}

// NULL for an entity that has been destroyed since the last refresh.
static inline const collision_body *collision_live_body(uint64_t tag) {
    const collision_body *body = &collision->index->bodies.items[tag];
    return gft_ecs->alive(body->entity) ? body : NULL;
}

// The spatial index yields boxes in an order that depends on its history. To stay deterministic,
// each query picks the best by some score, and among equals the lowest entity index.
static inline bool collision_is_better(float score, gft_entity entity, float best,
                                       gft_entity holder) {
    return gft_is_null(holder) || score > best || (score == best && entity.index < holder.index);
}

// bodies.c. These read the world as it is now, so they are not for parallel loops.

// The pose in the world of one that is given within `parent`, which may be null.
gft_transform collision_pose_of(gft_entity parent, gft_transform pose);
collision_parent_space collision_parent_space_of(gft_entity parent);
// Brings the bodies up to date with the world.
void collision_update_bodies(void);

// sweep.c

// Adds to `passes` what the recorded slides entered, and empties the trails. Call it before the
// bodies are updated. At the end of a step it skips entities that went less than a substep.
void collision_sweep(bool ends_step);

// touches.c

// Puts touches in order, keeps one of each pair, and returns how many are left.
uint32_t collision_sort_touches(collision_touch *touches, uint32_t count);
// Posts the touches that began and ended in this step. The bodies must be up to date.
void collision_post_touches(void);

// These are gft_collision's.
gft_slide collision_slide(gft_entity entity, gft_transform *transform, gft_vec3 motion,
                          uint32_t mask);
gft_contact collision_ray(const gft_ray *ray, uint32_t mask);
gft_contact collision_nearest(gft_vec3 point, float reach, uint32_t mask);
uint32_t collision_within(gft_vec3 center, float radius, uint32_t mask, gft_entity *entities,
                          uint32_t capacity);
bool collision_touching(gft_entity entity, gft_entity other);

#endif
