// The component of a rigid body. The `physics` module moves it; see <graft/physics.h>.
//
//     "collider": {"shape": "sphere"}, "body": {"velocity": [0, 5, 0]}
//     GFT_SYSTEM(thrust, write(gft_body, body), with(Rocket)) { body->force.y += 2000; }
#ifndef GRAFT_BODY_H
#define GRAFT_BODY_H

#include <graft/spatial.h>

// For each of the world's axes, whether a body is kept from moving along it or turning about it.
GFT_STRUCT(gft_axis_locks, (bool, x), (bool, y), (bool, z));

// What has been applied to a body at points since the last step: the sums, and the one point at
// which they act. gft_body_force_at and gft_body_impulse_at write it.
GFT_STRUCT(gft_point_loads, (gft_vec3, point), (gft_vec3, force), (gft_vec3, impulse));

// A component that makes its entity a rigid body. Its shape is the entity's collider together with
// those of its descendants, down to any other body. Vectors are in world space. Writing any field
// wakes the body, and writing its gft_transform teleports it.
GFT_STRUCT(gft_body,
    (gft_vec3, velocity),         // of its centre of mass, in metres a second
    (gft_vec3, angular_velocity), // in radians a second
    (float, mass),                // in kilograms; 0 takes it from the colliders and their density
    (float, gravity_scale, 1),
    (float, damping),         // the rate at which it loses its velocity, for each second
    (float, angular_damping), // the rate at which it loses its angular velocity
    (uint32_t, mask, GFT_ALL_LAYERS), // the layers that it collides with; two bodies must both agree
    (gft_axis_locks, lock_position),
    (gft_axis_locks, lock_rotation),
    (bool, kinematic),       // it keeps its velocities and pushes other bodies, but nothing pushes it
    (bool, can_sleep, true), // at rest it is no longer simulated, until something disturbs it
    (bool, asleep),          // set it to have a body begin asleep
    (float, rest_time),      // the seconds for which it has hardly moved
    // The next step applies what has been added to these, and sets them to zero.
    (gft_vec3, force),           // in newtons, at the centre of mass
    (gft_vec3, torque),          // in newton metres
    (gft_vec3, impulse),         // in newton seconds, at the centre of mass
    (gft_vec3, angular_impulse), // in newton metre seconds
    (gft_point_loads, at_points));

// Internal: the lever from where the body's point loads act to `point`. The first sets that place.
static inline gft_vec3 gft_body_lever(gft_body *body, gft_vec3 point) {
    gft_point_loads *loads = &body->at_points;
    if (gft_vec3_length_squared(loads->force) + gft_vec3_length_squared(loads->impulse) == 0) {
        loads->point = point;
    }
    return gft_vec3_sub(point, loads->point);
}

// Applies a force at a point in the world throughout the next step. Any thread that may write the
// component.
static inline void gft_body_force_at(gft_body *body, gft_vec3 force, gft_vec3 point) {
    body->torque = gft_vec3_add(body->torque, gft_vec3_cross(gft_body_lever(body, point), force));
    body->at_points.force = gft_vec3_add(body->at_points.force, force);
}

// Applies an impulse at a point in the world when the next step begins. Any thread that may write
// the component.
static inline void gft_body_impulse_at(gft_body *body, gft_vec3 impulse, gft_vec3 point) {
    body->angular_impulse =
        gft_vec3_add(body->angular_impulse, gft_vec3_cross(gft_body_lever(body, point), impulse));
    body->at_points.impulse = gft_vec3_add(body->at_points.impulse, impulse);
}

#endif
