// The collision module's lasting state, and what its files share.
#ifndef COLLISION_STATE_H
#define COLLISION_STATE_H

#include "shapes.h"

#include <graft/array.h>
#include <graft/jobs.h>
#include <graft/module.h>

#include <stdatomic.h>

// A collider as the queries see it. Its tag in its space is its entity's index.
GFT_STRUCT(collision_body,
    (gft_entity, entity), // null while the slot is empty
    (gft_collider, collider),
    (gft_proxy, proxy),
    (collision_shape, shape),
    (uint32_t, noticer),    // its place in collision_index.noticing, if it notices any layer
    (uint64_t, changed_in), // the last collision_index.search that the slot was listed as changed for
    (uint64_t, travel)); // of its slides, in COLLISION_SUBSTEP; zero outside a sweep

// A collider's entity, or one of its ancestors, as of the last refresh. A node's number is its
// entity's index plus one, and 0 is none.
GFT_STRUCT(collision_node,
    (gft_entity, entity), // null while the slot is empty
    (gft_entity, parent),
    (gft_transform, transform),
    (uint32_t, bare), // if it has no transform, its place in collision_hierarchy.bare, plus one
    (uint32_t, first_child),
    (uint32_t, previous),
    (uint32_t, next),
    (uint64_t, placed_in), // the last collision_hierarchy.update that placed it and all below it
    (bool, stale)); // it is in collision_hierarchy.stale

// The branches of the scene's hierarchy that lead to colliders. Both lists have room for every
// node.
GFT_STRUCT(collision_hierarchy,
    (array(collision_node), nodes), // by the entity's index
    (array(uint32_t), stale),       // the nodes that may differ from the world
    (array(uint32_t), bare),        // the nodes that have no transform
    (uint32_t, child_count),        // of the nodes that have a parent
    (uint64_t, update)); // counts the updates

// The space that a parent gives its children.
GFT_STRUCT(collision_parent_space,
    (gft_transform, pose),   // the parent's, in the world
    (gft_affine, to_world)); // exact also where unequal scales and turns make a shear

// A slot whose body has come, gone or changed, and what it held at the last search for touches.
GFT_STRUCT(collision_change,
    (uint32_t, slot),
    (gft_entity, entity), // null if it was empty
    (gft_box, bounds),
    (uint32_t, layers));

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
    (gft_space, sensors), // the bodies that are on no layer, which no query of `space` would find
    (array(collision_body), bodies), // by the entity's index
    (array(gft_entity), noticing),   // the bodies that notice any layer
    (collision_hierarchy, hierarchy),
    (uint64_t, search),                // counts the searches for touches
    (array(collision_change), changes), // since the last search
    (bool, has_all_changes),            // if not, the next search covers every body
    (array(collision_pair), passed),    // the touches that the last search found only in passing
    (array(collision_pair), tested),    // the old touches that a search of the changes has tested
    (array(collision_touch), found),
    (array(collision_trail), trails), // by worker
    (collision_counter, move_count),
    (uint64_t, checkpoint)); // the ECS's, when the bodies were last updated; 0 to start afresh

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

static inline collision_node *collision_node_at(uint32_t number) {
    return &collision->index->hierarchy.nodes.items[number - 1];
}

// NULL if the entity has no node.
static inline collision_node *collision_node_of(gft_entity entity) {
    const collision_hierarchy *hierarchy = &collision->index->hierarchy;
    collision_node *node =
        entity.index < hierarchy->nodes.count ? &hierarchy->nodes.items[entity.index] : NULL;
    return node && !gft_is_null(entity) && gft_same(node->entity, entity) ? node : NULL;
}

static inline collision_pair collision_pair_of(const collision_touch *touch) {
    return (collision_pair){touch->event.entity, touch->event.other};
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

// hierarchy.c

// Which transforms and parents are meant. The world as it is now is not for parallel loops.
typedef enum collision_moment { COLLISION_NOW, COLLISION_LAST_REFRESH } collision_moment;

// The pose in the world of one that is given within `parent`, which may be null.
gft_transform collision_pose_of(gft_entity parent, gft_transform pose, collision_moment moment);
collision_parent_space collision_parent_space_of(gft_entity parent, collision_moment moment);
// Lists the entity's node as stale, and makes it if there is none.
void collision_mark_stale(gft_entity entity);
// Marks the nodes without a transform that have changed parents or been destroyed.
void collision_poll_bare_nodes(void);
// Removes the node of a destroyed entity, and marks its children.
void collision_remove_node(collision_node *node);
// Copies the world's transforms and parents to the stale nodes, and adds the ancestors they lack.
void collision_read_stale_nodes(void);
// Removes the node, and then each ancestor, for as long as it leads to no collider.
void collision_prune(collision_node *node);

// bodies.c

// Brings the bodies up to date with the world. It is not for parallel loops.
void collision_update_bodies(void);

// pairs.c. Pairs are ordered by their entity, and then by the other.

int collision_compare_pairs(collision_pair a, collision_pair b);
// Each puts its items in order, keeps one of each pair, and returns how many are left.
uint32_t collision_sort_pairs(collision_pair *pairs, uint32_t count);
uint32_t collision_sort_touches(collision_touch *touches, uint32_t count);
// The place of the first of the state's touches that does not come before the pair.
uint32_t collision_touch_place(collision_pair pair);

// search.c. Each fills `found`, in order, and returns false if memory ran out.

// Finds every touch.
bool collision_search_all(void);
// Tests only the pairs that may have changed since the last search, and lists in `tested` those of
// them that touched then.
bool collision_search_changes(void);

// sweep.c

// Adds to `passes` what the recorded slides entered, and empties the trails. Call it before the
// bodies are updated. At the end of a step it skips entities that went less than a substep.
void collision_sweep(bool ends_step);
// False if a slide could not leave its trail.
bool collision_clear_trails(void);

// touches.c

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
