// The component of a rigid body. The `physics` module moves it; see <graft/physics.h>.
//
//     "collider": {"shape": "sphere"}, "body": {"velocity": [0, 5, 0]}
//     GFT_SYSTEM(thrust, write(gft_body, body), with(Rocket)) { body->force.y += 2000; }
#ifndef GRAFT_BODY_H
#define GRAFT_BODY_H

#include <graft/spatial.h>

// For each of the world's axes, whether a body is kept from moving along it or turning about it.
GFT_STRUCT(gft_axis_locks,
    (bool, x) help("Locked for the world's X"),
    (bool, y) help("Locked for the world's Y"),
    (bool, z) help("Locked for the world's Z"));

// What has been applied to a body at points since the last step: the sums, and the one point at
// which they act. gft_body_force_at and gft_body_impulse_at write it.
GFT_STRUCT(gft_point_loads, (gft_vec3, point), (gft_vec3, force), (gft_vec3, impulse));

// A component that makes its entity a rigid body. Its shape is the entity's collider together with
// those of its descendants, down to any other body. Vectors are in world space. Writing any field
// wakes the body, and writing its gft_transform teleports it.
GFT_STRUCT(gft_body,
    (gft_vec3, velocity) help("Of its centre of mass, in metres a second"),
    (gft_vec3, angular_velocity) help("In radians a second"),
    (float, mass)
        help("In kilograms; 0 takes it from the colliders and their density") range(0, INFINITY),
    (float, gravity_scale, 1) help("Multiplies the world's gravity"),
    (float, damping)
        help("The rate at which it loses its velocity, for each second") range(0, INFINITY),
    (float, angular_damping)
        help("The rate at which it loses its angular velocity") range(0, INFINITY),
    (uint32_t, mask, GFT_ALL_LAYERS)
        help("The layers that it collides with; two bodies must both agree"),
    (gft_axis_locks, lock_position) help("The axes that it cannot move along"),
    (gft_axis_locks, lock_rotation) help("The axes that it cannot turn about"),
    (bool, kinematic)
        help("It keeps its velocities and pushes other bodies, but nothing pushes it"),
    (bool, can_sleep, true) help("At rest it is no longer simulated, until something disturbs it"),
    (bool, asleep) help("Set it to have a body begin asleep"),
    (float, rest_time) help("The seconds for which it has hardly moved"),
    // The next step applies what has been added to these, and sets them to zero.
    (gft_vec3, force) help("In newtons, at the centre of mass"),
    (gft_vec3, torque) help("In newton metres"),
    (gft_vec3, impulse) help("In newton seconds, at the centre of mass"),
    (gft_vec3, angular_impulse) help("In newton metre seconds"),
    (gft_point_loads, at_points) help("What has been applied at points"));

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
