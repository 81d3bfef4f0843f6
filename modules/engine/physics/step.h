// What lasts for one step, and the stages that a step goes through.
#ifndef PHYSICS_STEP_H
#define PHYSICS_STEP_H

#include "state.h"

#define STEP_SECONDS (1.0f / GFT_STEPS_PER_SECOND)
#define MAX_SPIN 200.0f // radians a second, which is less than a radian in a substep
#define MAX_SPEED 1e7f
// Colliders get contacts from this share of their size apart, and more if they accelerate or turn.
#define NEARNESS 0.02f

enum { BLOCK_BODIES = 64, BASE_SUBSTEPS = 4 };

// A 3 by 3 matrix that equals its transpose.
typedef struct tensor {
    gft_vec3 rows[3];
} tensor;

// How a body gives way. Both are zero along what is locked, and for what is not dynamic.
typedef struct compliance {
    gft_vec3 linear;
    tensor angular;
} compliance;

typedef enum body_problem {
    BODY_SOUND,
    BODY_WAITING, // for a collider whose model is loading, or which has told of its own trouble
    BODY_NO_VOLUME,
    BODY_BAD_FIELD,
    BODY_BAD_PLACE,
    BODY_BAD_MOTION, // it goes on, from rest
} body_problem;

// An awake body, in world space. The first of a step's stands for all scenery.
typedef struct body {
    gft_entity entity;
    gft_vec3 center; // of mass
    gft_vec3 velocity;
    gft_vec3 spin;
    compliance yield;
    gft_vec3 acceleration;
    gft_vec3 spin_acceleration;
    float mass; // 0 unless the solver moves it
    float damping;
    float spin_damping;
    float radius; // of all that it has, about its centre
    float size;   // of its smallest collider
    float rest_time;
    uint32_t mask;
    uint32_t first_path; // in its block
    uint32_t path_count;
    uint32_t first_contact; // in its block
    uint32_t contact_count;
    uint32_t first_joint; // plus one

    uint32_t local; // its number within its batch
    gft_vec3 moved; // the solver's results, with `velocity` and `spin`
    gft_quat turned;
    body_problem problem;
    bool can_sleep;
    bool is_sunk; // deep in scenery
    bool has_parent;
} body;

// An awake joint. Its first side is that of its own entity.
typedef struct joint {
    gft_entity entity;
    gft_joint settings; // with the solver's results
    uint32_t bodies[2];
    gft_entity owners[2]; // each side's body, or else its entity
    uint32_t next[2];     // among each body's joints, plus one
    gft_vec3 levers[2];   // from each body's centre to its anchor
    gft_quat frames[2];   // equal while the two are turned as they were joined
    gft_vec3 gap;         // of the first anchor from the second
    gft_vec3 axis;        // within the frames
    float target;         // in metres or radians
} joint;

// Bodies that touch or are joined. Its members lie together in the step's lists.
typedef struct island {
    uint32_t first_body;
    uint32_t body_count;
    uint32_t first_link;
    uint32_t link_count;
    uint32_t first_joint;
    uint32_t joint_count;
    uint32_t substeps;
    float mass_ratio;  // the largest between two neighbours
    float size;        // of its smallest collider
    bool is_supported; // by scenery
    bool sleeps;       // from this step on
} island;

// A body that has a parent.
typedef struct child {
    uint32_t number;
    uint32_t depth;   // the bodies from it upwards
    gft_affine above; // the parent's place before anything moved
} child;

typedef struct step {
    gft_collider_table colliders;
    const gft_physics_2d *plane; // NULL in a 3D world
    gft_vec3 gravity;
    float impact_speed; // slower approaches neither bounce nor count as impacts
    body *bodies;
    uint32_t body_count;
    uint32_t first_stand_in; // the bodies from here on stand in for characters
    joint *joints;
    uint32_t joint_count;
    island *islands; // by their substeps
    uint32_t island_count;
    uint32_t *island_of; // by body
    uint32_t *island_bodies;
    physics_link **island_links;
    uint32_t *island_joints;
    uint32_t link_count;
    uint32_t *batch_starts; // room for the first island of each batch, and for the end
    child *children;        // room for all that there are
} step;

// Hands out the parts of one buffer. With no memory it only adds up their sizes.
typedef struct layout {
    uint8_t *memory;
    size_t size;
} layout;

static inline void *layout_take(layout *room, size_t size) {
    const size_t start = room->size;
    room->size += (size + 63) / 64 * 64;
    return room->memory ? room->memory + start : NULL;
}

#define LAY_OUT(room, Type, count) ((Type *)layout_take(room, sizeof(Type) * (size_t)(count)))

static inline gft_vec3 tensor_times(const tensor *t, gft_vec3 v) {
    return (gft_vec3){gft_vec3_dot(t->rows[0], v), gft_vec3_dot(t->rows[1], v),
                      gft_vec3_dot(t->rows[2], v)};
}

// The rotation about the vector by its length in radians.
static inline gft_quat rotation_by(gft_vec3 turn) {
    const float angle = gft_vec3_length(turn);
    return angle > 0 ? gft_quat_from_axis(gft_vec3_scale(turn, 1 / angle), angle)
                     : gft_quat_identity();
}

static inline bool body_has_loads(const gft_body *c) {
    return gft_vec3_length_squared(c->force) + gft_vec3_length_squared(c->torque) +
               gft_vec3_length_squared(c->impulse) + gft_vec3_length_squared(c->angular_impulse) +
               gft_vec3_length_squared(c->at_points.force) +
               gft_vec3_length_squared(c->at_points.impulse) !=
           0;
}

// 1 for each axis that is not locked, and 0 for the others.
static inline gft_vec3 axes_left_free(gft_axis_locks locks) {
    return (gft_vec3){locks.x ? 0 : 1, locks.y ? 0 : 1, locks.z ? 0 : 1};
}

static inline gft_vec3 no_longer_than(gft_vec3 v, float most) {
    return gft_vec3_length_squared(v) > most * most ? gft_vec3_scale(v, most / gft_vec3_length(v))
                                                    : v;
}

// What one of the units of a joint's travel is in metres or radians.
static inline float joint_unit(const gft_joint *c) {
    return c->kind == GFT_JOINT_HINGE || c->kind == GFT_JOINT_BALL ? GFT_PI / 180 : 1;
}

// How far the solver has moved a point of the body.
static inline gft_vec3 body_travel_at(const body *b, gft_vec3 point) {
    const gft_vec3 lever = gft_vec3_sub(point, b->center);
    return gft_vec3_add(b->moved, gft_vec3_sub(gft_quat_rotate(b->turned, lever), lever));
}

static inline physics_block *block_of(uint32_t number) {
    return &physics->next.blocks.items[1 + number / BLOCK_BODIES];
}

static inline physics_contact *contact_of(const physics_link *link) {
    return &physics->next.blocks.items[link->block].contacts.items[link->contact];
}

// The step's number for the body that the entity is, or is a solid collider of; 0 if it has none.
static inline uint32_t body_number(gft_entity entity) {
    return !gft_is_null(entity) && slot_of(entity)->pass == physics->pass ? slot_of(entity)->body
                                                                          : 0;
}

// The stages, in their order. Those that return a bool give false if memory ran out.

// sleep/watch.c: wakes what has been disturbed, and lists the bodies and joints that are awake.
bool watch_world(const step *s);
// joints/gather.c and bodies/characters.c: wake what awake joints hold, and what characters push.
bool joints_wake_bodies(void);
bool characters_wake_bodies(const step *s);
// bodies/gather.c: reads the awake bodies, and works out their masses and their paths.
bool bodies_gather(step *s);
// bodies/characters.c: adds the stand-ins, for which there is room, and applies the characters'
// forces.
void characters_push(step *s);
// joints/gather.c
bool joints_gather(step *s);
// contacts/narrow_phase.c: fills the blocks of `next`.
bool contacts_find(const step *s);
// islands.c
bool islands_find(step *s);
// solver/batches.c
bool islands_solve(const step *s);
// sleep/sleepers.c: decides whether an island that has been solved sleeps, on any worker.
void sleep_time_island(const step *s, island *home);
void sleep_make_room(const step *s);
// bodies/advance.c and joints/gather.c: write the results to the components.
void bodies_advance(const step *s);
void joints_store(const step *s);
// contacts/events.c
void contacts_post(const step *s);
// sleep/sleepers.c: takes the contacts of the islands that sleep out of `next`.
void sleep_begin(const step *s);

// bodies/mass.c

// Calls `visit` for each of the body's colliders, in order.  False if memory ran out.
typedef void (*part_fn)(const gft_placed_collider *collider, void *context);
bool each_part(gft_collider_table colliders, gft_entity body_entity, part_fn visit, void *context);

// What some colliders weigh together.
typedef struct mass_sum {
    gft_mass total; // while it is summed, `center` is a moment and the inertia is about `origin`
    gft_vec3 origin;
    uint32_t count;
} mass_sum;

// A trigger adds nothing.
void mass_add(mass_sum *sum, const gft_placed_collider *collider);
// `mass` is that of the gft_body. With no solid collider, it is a ball at `position`.
gft_mass mass_finish(const mass_sum *sum, float mass, gft_vec3 position);
compliance mass_compliance(const gft_mass *mass, const gft_body *component);

// bodies/tunnelling.c

// Shortens the motion of each small body that has been about to go through another.
void tunnelling_keep_pairs_apart(const step *s);
// As much of the body's motion as takes it through no scenery. Any worker.
gft_vec3 tunnelling_safe_motion(const step *s, uint32_t number);

// sleep/sleepers.c

// Wakes the island that has this sleeper, unless it has woken. False if memory ran out.
bool sleep_wake(uint32_t number);
bool sleep_wake_entity(gft_entity entity);
// Whether the body is marked to begin asleep, and has not been made a sleeper yet.
bool sleep_is_wanted(gft_entity entity, const gft_body *component);
// Makes an island of such a body, and of all the others like it that it may touch.
bool sleep_adopt(const step *s, gft_entity entity);
// Has a sleeper tested in every step, if nothing would tell of its disturbance.
void sleep_poll_if_needed(gft_entity entity);
// Points the slots, which are empty, to the sleepers.
void sleep_index(void);

// sleep/watch.c

// Has the entity with this index, which does not sleep, listed as an awake body or joint if it is
// one.
void watch_list(uint32_t index);

// sleep/fingerprints.c

// Between them, these hash all that could disturb a sleeping body or joint: its components and its
// place, and then its colliders and the scenery around them, which takes longer.
uint64_t fingerprint_of_components(gft_entity entity);
uint64_t fingerprint_of_colliders(const step *s, gft_entity entity);
// Whether the first can change with no change to the sleeper's own components, or to any collider.
bool fingerprint_needs_polling(gft_entity entity);
// How far from its own bounds a collider of this size can disturb a sleeper, or be disturbed.
#define DISTURBING_SHARE 0.1f

// joints/gather.c

// The nearest entity with a body, from this one upwards, or null.
gft_entity body_above(gft_entity entity);
// Whether a joint keeps the body from colliding with the collider.
bool joints_keep_apart(const step *s, uint32_t number, const gft_placed_collider *other);

// step.c

// Logs an error about the entity's component, unless the last was about the same entity.
void step_report(gft_entity entity, const char *component, const char *problem);

#endif
