// What the tests of rigid bodies share.
#ifndef TEST_TUMBLING_H
#define TEST_TUMBLING_H

#include "scenery.h"

#define PHYSICS_SET "{'content': ['.'], 'modules': [" COLLISION_MODULES ", 'physics']}"
#define GRAVITY 9.81f

static inline void start_without_gravity(void) {
    engine_start("{'modules': [" COLLISION_MODULES
                 ", 'physics'], 'settings': {'physics': {'gravity': [0, 0, 0]}}}");
}

static inline gft_entity with_body(gft_entity entity) {
    gft_add(entity, gft_body);
    return entity;
}

static inline gft_body *body_of(gft_entity entity) {
    gft_body *body = gft_get(entity, gft_body);
    REQUIRE(body);
    return body;
}

static inline gft_entity add_crate(gft_vec3 at, float size) {
    return with_body(add_box(at, (gft_vec3){size, size, size}));
}

static inline gft_entity add_ball(gft_vec3 at, float radius) {
    return with_body(add_sphere(at, radius));
}

static inline void run_seconds(float seconds) {
    gft_test_step((int)(seconds * GFT_STEPS_PER_SECOND + 0.5f));
}

static inline gft_vec3 angular_momentum_of(gft_entity entity) {
    const gft_mass mass = gft_physics->mass(entity);
    const gft_body *body = body_of(entity);
    const gft_vec3 spin = body->angular_velocity,
                   own = {gft_vec3_dot(mass.inertia[0], spin), gft_vec3_dot(mass.inertia[1], spin),
                          gft_vec3_dot(mass.inertia[2], spin)};
    return gft_vec3_add_scaled(own, gft_vec3_cross(mass.center, body->velocity), mass.mass);
}

// Kinetic and potential.
static inline double energy_of(gft_entity entity) {
    const gft_mass mass = gft_physics->mass(entity);
    const gft_body *body = gft_read(entity, gft_body);
    const gft_vec3 spin = body->angular_velocity,
                   own = {gft_vec3_dot(mass.inertia[0], spin), gft_vec3_dot(mass.inertia[1], spin),
                          gft_vec3_dot(mass.inertia[2], spin)};
    return (double)(mass.mass *
                        (gft_vec3_length_squared(body->velocity) / 2 + GRAVITY * mass.center.y) +
                    gft_vec3_dot(own, spin) / 2);
}

// A box, a ball, a capsule or this hull, of about half a metre.
static inline gft_entity add_any_body(gft_random *dice, gft_model rock, gft_vec3 at) {
    const gft_shape shape = (gft_shape)gft_random_int(dice, GFT_SHAPE_BOX, GFT_SHAPE_HULL);
    const gft_entity entity = with_body(add_model(shape, rock, at));
    gft_collider *collider = gft_get(entity, gft_collider);
    collider->radius = gft_random_float(dice, 0.15f, 0.3f);
    collider->size.x = gft_random_float(dice, 0.25f, 0.6f);
    collider->size.y = gft_random_float(dice, 0.25f, 0.8f);
    collider->size.z = gft_random_float(dice, 0.25f, 0.6f);
    transform_of(entity)->rotation = any_rotation(dice);
    return entity;
}

#endif
