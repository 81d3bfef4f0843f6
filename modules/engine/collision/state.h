// The collision module's lasting state, and what its files share.
#ifndef COLLISION_STATE_H
#define COLLISION_STATE_H

#include "geometry/geometry.h"

#include <graft/array.h>
#include <graft/body.h>
#include <graft/character.h>
#include <graft/jobs.h>
#include <graft/map.h>
#include <graft/module.h>

#include <stdatomic.h>

// The spaces that hold the colliders' boxes. A sensor is on no layer, so no query finds it.
GFT_ENUM(collision_group, COLLISION_SOLIDS, COLLISION_TRIGGERS, COLLISION_SENSORS);
enum { COLLISION_GROUPS = 3 };

// What is kept of a collider beside its gft_placed_collider. One that has no valid shape has only
// this. Its tag in its space is its entity's index.
GFT_STRUCT(collision_entry,
    (gft_entity, entity), // null while the slot is empty
    (gft_box, room),      // its box in its space, within which it can move at no cost
    (gft_proxy, proxy),
    (uint64_t, changed_in), // the last collision_index.search that the slot was listed as changed for
    (uint64_t, logged_in),  // the same for collision_index.log
    (gft_collider, collider),
    (gft_vec3, one_way), // in its own space
    (bool, is_platform), // by an enabled gft_one_way
    (gft_model, model),  // of a hull or a mesh
    (uint64_t, outline), // the key of the outline that stands in for that; or 0
    (bool, is_reported), // as having no valid shape
    (uint32_t, noticer),      // its place in collision_index.noticing, if it notices any layer
    (gft_vec3, flight),  // how far it has just been moved, while it is in collision_index.flying
    (uint64_t, travel)); // of its slides, in COLLISION_SUBSTEP; zero outside a sweep

// A model's hull or mesh.
GFT_STRUCT(collision_cooked,
    (gft_model, model),
    (uint32_t, version),
    (foreign(gft_geometry), geometry), // NULL if it has none, or has not loaded
    (gft_name, problem));

// A collider's entity, or one of its ancestors, as of the last refresh. A node's number is its
// entity's index plus one, and 0 is none.
GFT_STRUCT(collision_node,
    (gft_entity, entity), // null while the slot is empty
    (gft_entity, parent),
    (gft_transform, transform),
    (uint32_t, bare), // if it has no transform, its place in collision_hierarchy.bare, plus one
    (gft_mobility, mobility), // of its own gft_body, or static if it has none
    (bool, has_surface),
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

// A slot whose collider has come, gone or changed, and what it held at the last search for touches.
GFT_STRUCT(collision_change,
    (uint32_t, slot),
    (gft_entity, entity), // null if it was empty
    (gft_box, bounds),
    (uint32_t, layers),
    (bool, is_solved)); // it was a solid part of a dynamic body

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
    (fixed(gft_space, COLLISION_GROUPS), spaces),
    (fixed(uint32_t, COLLISION_GROUPS), sizes),
    (array(gft_placed_collider), placed), // by the entity's index
    (array(collision_entry), entries),    // by the entity's index
    (array(gft_entity), noticing),        // the placed colliders that notice any layer
    (map(collision_cooked), outlines),
    (uint32_t, outlines_in_use), // when they were last trimmed
    (map(collision_cooked), cooked),
    (uint64_t, resource_revision), // when `cooked` was last checked
    (bool, follows_models),   // some collider has had one
    (bool, has_solver),
    (bool, is_2d),
    (gft_physics_2d, physics_2d), // the world's, if it is
    (bool, is_2d_reported),       // as having a field that cannot be used
    (bool, has_new_roles), // some touch may have become the solver's to report
    (array(gft_collider_change), log), // for the solver
    (uint64_t, log_number),
    (bool, is_log_complete),
    (bool, notes_flights),     // what moves now is moved by the solver or as a character
    (array(uint32_t), flying), // what has then moved by more than its thickness, with room for all
    (collision_hierarchy, hierarchy),
    (uint64_t, search),                // counts the searches for touches
    (array(collision_change), changes), // since the last search
    (bool, has_all_changes),            // if not, the next search covers every collider
    (array(collision_pair), passed),    // the touches that the last search found only in passing
    (array(collision_pair), tested),    // the old touches that a search of the changes has tested
    (array(collision_touch), found),
    (array(collision_trail), trails), // by worker
    (collision_counter, move_count),
    (uint64_t, checkpoint)); // the ECS's, when the colliders were last
                                                          // updated; 0 to start afresh

// The touches are saved, so that one which had begun does not begin again. They are in order.
GFT_STATE(collision_state, collision,
    (pointer(collision_index), index),
    (array(collision_pair), touches),
    (array(collision_touch), passes)); // since the last step ended

static inline uint64_t collision_rank(gft_entity entity) {
    return (uint64_t)entity.index << 32 | entity.generation;
}

static inline gft_vec3 collision_up(void) {
    return gft_vec3_make(0, collision->index->is_2d ? -1 : 1, 0);
}

// In 2D, the vector without its Z.
static inline gft_vec3 collision_flatten(gft_vec3 v) {
    return collision->index->is_2d ? gft_vec3_make(v.x, v.y, 0) : v;
}

// NULL if the queries do not know the entity.
static inline const gft_placed_collider *collision_placed_of(gft_entity entity) {
    const collision_index *index = collision->index;
    const gft_placed_collider *placed =
        entity.index < index->placed.count ? &index->placed.items[entity.index] : NULL;
    return placed && !gft_is_null(entity) && gft_same(placed->entity, entity) ? placed : NULL;
}

static inline collision_entry *collision_entry_at(uint32_t slot) {
    return &collision->index->entries.items[slot];
}

static inline bool collision_needs_model(const gft_collider *collider) {
    return collider->shape == GFT_SHAPE_HULL || collider->shape == GFT_SHAPE_MESH;
}

// `body` may be NULL.
static inline gft_mobility collision_mobility_of(const gft_body *body) {
    return !body             ? GFT_MOBILITY_STATIC
           : body->kinematic ? GFT_MOBILITY_KINEMATIC
                             : GFT_MOBILITY_DYNAMIC;
}

static inline collision_group collision_group_of(const gft_placed_collider *placed) {
    return !placed->layers   ? COLLISION_SENSORS
           : placed->trigger ? COLLISION_TRIGGERS
                             : COLLISION_SOLIDS;
}

// Whether its touches with other solids are the solver's to report.
static inline bool collision_is_solved(const gft_placed_collider *placed) {
    return placed->mobility == GFT_MOBILITY_DYNAMIC && !placed->trigger;
}

static inline bool collision_is_solved_pair(const gft_placed_collider *a,
                                            const gft_placed_collider *b) {
    return (collision_is_solved(a) && collision_group_of(b) == COLLISION_SOLIDS) ||
           (collision_is_solved(b) && collision_group_of(a) == COLLISION_SOLIDS);
}

// Calls `found` for the group's colliders that may meet the box, and for some that are only near.
static inline void collision_in_box(collision_group group, gft_box box, uint32_t mask,
                                    gft_found_fn found, void *context) {
    if (collision->index->sizes[group]) {
        gft_spatial->in_box(collision->index->spaces[group], box, mask, found, context);
    }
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
static inline const gft_placed_collider *collision_live_collider(uint64_t tag) {
    const gft_placed_collider *placed = &collision->index->placed.items[tag];
    return gft_ecs->alive(placed->entity) ? placed : NULL;
}

// The spatial index yields boxes in an order that depends on its history. To stay deterministic,
// each query picks the best by some score, and among equals the lowest entity index.
static inline bool collision_is_better(float score, gft_entity entity, float best,
                                       gft_entity holder) {
    return gft_is_null(holder) || score > best || (score == best && entity.index < holder.index);
}

// index/plane.c

// Reads the world's gft_physics_2d. Returns whether one has come or gone.
bool collision_follow_plane(void);
// These two are gft_shapes's.
const gft_physics_2d *collision_physics_2d(void);
gft_moments collision_moments(const gft_volume *volume);
// In 2D, the volume centred on Z = 0, and if it is a box, as deep as its shorter side. Tolerances
// are shares of a shape's size, and so then do not depend on the depth that it was given.
gft_volume collision_flatten_volume(gft_volume volume);

// index/hierarchy.c

// Which transforms and parents are meant. The world as it is now is not for parallel loops.
typedef enum collision_moment { COLLISION_NOW, COLLISION_LAST_REFRESH } collision_moment;

// The collider's shape in the world, if its entity has this transform within `parent`, which may be
// null. It writes the entity's rotation in the world, unless `rotation` is NULL.
gft_volume collision_volume_in(gft_entity parent, const gft_transform *transform,
                               const gft_collider *collider, const gft_geometry *geometry,
                               collision_moment moment, gft_quat *rotation);
// From the space that `parent` gives its children to the world.
gft_affine collision_parent_matrix(gft_entity parent, collision_moment moment);
// Whether the entity is `ancestor` or below it, as of the last refresh. It has a node.
bool collision_is_within(gft_entity entity, gft_entity ancestor);
// The node after this one in a walk of the branch below `root`, or NULL after the last.
collision_node *collision_next_node(const collision_node *node, const collision_node *root,
                                    bool descends);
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

// index/models.c

// The hull or the mesh of a model, which is cooked when it is first asked for. NULL if memory ran
// out.
const collision_cooked *collision_cook(gft_model model, gft_shape shape);
// Takes away the colliders whose models have changed, marks their nodes, and frees what they had.
void collision_follow_models(void);
void collision_free_cooked(void);

// index/outlines.c

// A hash of an outline, which is never 0; but 0 for NULL.
uint64_t collision_outline_key(const gft_collider_outline *outline);
// The hull or the mesh of an outline, which is cooked when it is first asked for. NULL if memory
// ran out.
const collision_cooked *collision_cook_outline(const gft_collider_outline *outline,
                                               gft_shape shape);
// Frees those that no collider has, once there are many.
void collision_trim_outlines(void);
void collision_free_outlines(void);

// index/colliders.c

// The model that the entity would have a hull or a mesh of; null if it has none.
gft_model collision_model_of(gft_entity entity);
// The shape that the entity would have with this collider and transform. A hull or a mesh is that
// of the last refresh; false if it had none.
bool collision_volume_now(gft_entity entity, const gft_collider *collider,
                          const gft_transform *transform, collision_moment moment,
                          gft_volume *volume);
// Makes, updates or removes the node's collider. False if memory ran out.
bool collision_place(const collision_node *node);
// Does the same more quickly, for a placed root whose position or rotation alone has changed.
void collision_move_root(const collision_node *node);
// Takes the slot's collider, if it has one, out of its space, and leaves its entry.
void collision_unplace(uint32_t slot);
// Empties the entity's slot, if it has it.
void collision_remove(gft_entity entity);
// gft_shapes->announce.
void collision_announce(const gft_collider_path *paths, uint32_t count);

// index/refresh.c

// Brings the colliders up to date with the world. It is not for parallel loops.
void collision_update_colliders(void);

// solver.c

extern const gft_shapes_api collision_shapes_api;
bool collision_has_solver(void);
void collision_run_solver(void);
bool collision_solver_touching(gft_entity entity, gft_entity other);

// character/characters.c

// Moves every character by one step. The colliders must be up to date, and `follow` is called to
// bring them up to date again whenever characters have moved.
void collision_move_characters(void (*follow)(void));

// touches/pairs.c. Pairs are ordered by their entity, and then by the other.

int collision_compare_pairs(collision_pair a, collision_pair b);
// Each puts its items in order, keeps one of each pair, and returns how many are left.
uint32_t collision_sort_pairs(collision_pair *pairs, uint32_t count);
uint32_t collision_sort_touches(collision_touch *touches, uint32_t count);
// The place of the first of the state's touches that does not come before the pair.
uint32_t collision_touch_place(collision_pair pair);
// Whether the pair is among the state's touches.
bool collision_is_listed(collision_pair wanted);

// Adds a touch in passing to `passes`, for each side that notices it. False if memory ran out.
bool collision_add_pass(gft_touch_began event, bool notices, bool is_noticed);

// touches/search.c. Each fills `found`, in order, and returns false if memory ran out.

// Finds every touch.
bool collision_search_all(void);
// Tests only the pairs that may have changed since the last search, and lists in `tested` those of
// them that touched then.
bool collision_search_changes(void);

// touches/sweep.c

// Adds to `passes` what the recorded slides entered, and empties the trails. Call it before the
// colliders are updated. At the end of a step it skips entities that went less than a substep.
void collision_sweep(bool ends_step);
// False if a slide could not leave its trail.
bool collision_clear_trails(void);

// touches/flights.c

// Adds to `passes` the triggers that what is `flying` has gone through, and empties that list.
void collision_sweep_flights(void);

// touches/touches.c

// Ends the touches that have become the solver's, before that begins them.
void collision_hand_over_touches(void);
// Posts the touches that began and ended in this step. The colliders must be up to date.
void collision_post_touches(void);

// These are gft_collision's.
gft_slide collision_slide(gft_entity entity, gft_transform *transform, gft_vec3 motion,
                          uint32_t mask);
gft_contact collision_ray(const gft_ray *ray, uint32_t mask);
gft_contact collision_nearest(gft_vec3 point, float reach, uint32_t mask);
uint32_t collision_within(gft_vec3 center, float radius, uint32_t mask, gft_entity *entities,
                          uint32_t capacity);
bool collision_touching(gft_entity entity, gft_entity other);
uint32_t collision_cast_ray(const gft_ray *ray, gft_filter filter, gft_contact *hits,
                            uint32_t capacity);
uint32_t collision_cast(const gft_volume *volume, gft_vec3 motion, gft_filter filter,
                        gft_contact *hits, uint32_t capacity);
uint32_t collision_overlap(const gft_volume *volume, gft_filter filter, gft_contact *hits,
                           uint32_t capacity);
gft_contact collision_ray_where(const gft_ray *ray, gft_filter filter, gft_accept_fn accept,
                                void *context);
bool collision_volume_of(gft_entity entity, gft_volume *volume);

#endif
