// Rigid bodies, from the `physics` module: joints, impacts and queries. The component of a body is
// in <graft/body.h>.
//
//     "collider": {"size": [1, 2, 0.1]}, "body": {},
//     "joint": {"kind": "hinge", "anchor": [-0.5, 0, 0], "limits": [0, 90]}
#ifndef GRAFT_PHYSICS_H
#define GRAFT_PHYSICS_H

#include <graft/body.h>
#include <graft/collision.h>

// What a joint leaves free.
GFT_ENUM(gft_joint_kind,
    GFT_JOINT_FIXED,  // nothing
    GFT_JOINT_BALL,   // all turning about the anchor
    GFT_JOINT_HINGE,  // turning about the axis
    GFT_JOINT_SLIDER, // movement along the axis
    GFT_JOINT_DISTANCE); // all but the distance between the two anchors

// What the solver keeps of a joint from step to step.
GFT_STRUCT(gft_joint_state,
    // Whether `position` and `rotation` have been taken. Clear it to join the two as they now are.
    (bool, joined),
    (gft_entity, other),  // that they were taken for
    (gft_vec3, position), // of the joint's entity in the other's space, when they were joined
    (gft_quat, rotation),
    (fixed(float, 6), locks), // the forces that held each direction that is not free
    (gft_vec3, spring),       // the forces along the travel, and about a ball's other two axes
    (gft_vec3, motor),
    (gft_vec3, limits)); // the forces at the low limit, the high one, and a ball's cone

// A component that joins its entity's body, or that of its nearest ancestor with one, to another
// entity. It holds them as they are when it first takes part in a step.
//
// A joint's *travel* is a hinge's angle in degrees, a slider's offset, or the length of a distance
// joint. A ball's is its twist about the axis, in degrees.
GFT_STRUCT(gft_joint,
    (gft_joint_kind, kind) help("How the two may move"),
    (gft_entity, other) help("A body or any other entity; null is the world"),
    (gft_vec3, anchor) help("In this entity's own space"),
    (gft_vec3, axis, {0, 1, 0}) help("In this entity's own space"),
    (gft_vec3, other_anchor) help("A distance joint's other end, in the space of `other`"),
    (gft_vec2, limits) help("The least and the most travel; there are none if both are 0"),
    (float, cone) help("The degrees that a ball's axis may swing; 0 is no limit") range(0, 180),
    (float, motor_speed) help("The travel in each second that the motor aims for"),
    (float, motor_force)
        help("The most force or torque that it has; 0 is no motor") range(0, INFINITY),
    (float, spring) help("The frequency of a spring, in hertz; 0 is none") range(0, INFINITY),
    (float, spring_damping, 0.5f) help("1 just keeps it from overshooting") range(0, INFINITY),
    // The travel that the spring pulls to, or that a distance joint keeps if it has no limits, motor
    // or spring. For a distance joint, 0 is the length that it was joined with.
    (float, target) help("The travel that the spring pulls to"),
    (bool, collide) help("Whether the two bodies collide with each other"),
    // The solver writes the rest.
    (float, travel) help("How far it has turned or slid"),
    (gft_vec3, force) help("That it exerted on this body when the last step ended"),
    (gft_vec3, torque) help("That it exerted about the anchor"),
    (gft_joint_state, state) help("What the solver keeps from step to step"));

// The event that a dynamic body's collider has struck another collider. It is posted at the end of
// a fixed step, once for each side that notices the other. What merely rests or slides has none.
GFT_STRUCT(gft_impact,
    (gft_entity, entity), // the collider's
    (gft_entity, other),
    (gft_vec3, point),
    (gft_vec3, normal), // along which `entity` was pushed
    (float, impulse),   // along the normal in that step, in newton seconds
    (float, speed)); // at which the two approached

// One point at which two colliders press on each other, in world space.
typedef struct gft_contact_point {
    gft_entity entity; // the collider of a dynamic body
    gft_entity other;
    gft_vec3 point;
    gft_vec3 normal; // along which `entity` is pushed
    float depth;     // of the overlap; it may be slightly below zero
    float force;     // along the normal when the last step ended, in newtons
    GFT_SPARE(2);
} gft_contact_point;

// A body's mass and how that is spread, in world space.
typedef struct gft_mass {
    float mass;
    gft_vec3 center;
    gft_vec3 inertia[3]; // the rows of its tensor, about `center`
    GFT_SPARE(2);
} gft_mass;

// What the last step simulated.
typedef struct gft_physics_counts {
    uint32_t awake;    // bodies
    uint32_t asleep;   // bodies
    uint32_t contacts; // of awake bodies
    uint32_t joints;   // of awake bodies
    uint32_t islands;  // groups of awake bodies that touch or are joined
    GFT_SPARE(2);
} gft_physics_counts;

// Queries of rigid bodies. A module needs this only to ask: bodies and joints work through their
// components. They move at the end of each fixed step, after the game's own systems.
GFT_INTERFACE(physics, 1,
    // The mass of the entity's body, from its colliders as of their last refresh. All zero if it has
    // no body. Main thread, and systems that declare `looks_up(gft_body)` or read it.
    (gft_mass, mass, (gft_entity body)),
    // The velocity of the body's point that is now at `point`; zero if the entity has no body. Main
    // thread, and systems that declare `looks_up(gft_body)` or read it.
    (gft_vec3, velocity_at, (gft_entity body, gft_vec3 point)),
    // Writes up to `capacity` of the contact points of the entity's body or collider, as of the last
    // step, and returns how many there are. A null entity gives those of all bodies, sleeping ones
    // too. It takes time in proportion to all contacts. Main thread, systems and frame jobs.
    (uint32_t, contacts, (gft_entity entity, gft_contact_point *points, uint32_t capacity)),
    // What the last step simulated. Main thread.
    (gft_physics_counts, counts, (void)));

#endif
