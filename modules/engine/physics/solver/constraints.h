// Vectors of eight lanes, and the constraints of eight contacts. The file that includes this has
// defined `wide` and its operations.
#ifndef PHYSICS_CONSTRAINTS_H
#define PHYSICS_CONSTRAINTS_H

typedef struct wide3 {
    wide x, y, z;
} wide3;

typedef struct wide_twist {
    wide3 linear;
    wide3 angular;
} wide_twist;

// How an impulse along one direction at one point meets the turning of each of the two bodies.
typedef struct leverage {
    wide3 turns[2]; // the torque of a unit of impulse
    wide3 spins[2]; // the spin that this gives
} leverage;

typedef struct point_constraint {
    leverage lever;
    wide mass;
    wide start_gap;
    wide gap;
    wide impulse; // of this substep
    wide total;   // of all the substeps so far
    wide spoke;   // its distance from where friction acts
} point_constraint;

// The impulses of friction.
typedef struct grip {
    wide sliding[2];
    wide twist;
} grip;

// Friction acts at one point in the middle of the contact, along two tangents and about the normal.
typedef struct constraint {
    wide3 normal;
    wide3 yields[2]; // each body's inverse mass along the world's axes
    wide normal_yield;
    wide push_speed; // the fastest that an overlap is pushed apart
    point_constraint points[GFT_MANIFOLD_POINTS];
    wide3 tangents[2];
    leverage sliding[2];
    wide sliding_mass;

    wide3 twist_spins[2];
    wide twist_mass;
    grip grip;
    wide friction;
    wide restitution;
    wide approaches[GFT_MANIFOLD_POINTS]; // the speeds at which the points are going to meet
    bool may_strike;                      // in some lane
} constraint;

WIDE_INLINE wide wide_mad(wide sum, wide a, wide b) {
    return wide_add(sum, wide_mul(a, b));
}

WIDE_INLINE wide wide_inverse(wide a) {
    return wide_if_positive(wide_sub(a, wide_of(1e-35f)), wide_div(wide_of(1), a), wide_of(0));
}

WIDE_INLINE wide3 wide3_add(wide3 a, wide3 b) {
    return (wide3){wide_add(a.x, b.x), wide_add(a.y, b.y), wide_add(a.z, b.z)};
}

WIDE_INLINE wide3 wide3_sub(wide3 a, wide3 b) {
    return (wide3){wide_sub(a.x, b.x), wide_sub(a.y, b.y), wide_sub(a.z, b.z)};
}

WIDE_INLINE wide3 wide3_mul(wide3 a, wide3 b) {
    return (wide3){wide_mul(a.x, b.x), wide_mul(a.y, b.y), wide_mul(a.z, b.z)};
}

WIDE_INLINE wide3 wide3_scale(wide3 a, wide factor) {
    return wide3_mul(a, (wide3){factor, factor, factor});
}

WIDE_INLINE wide3 wide3_mad(wide3 sum, wide3 a, wide factor) {
    return wide3_add(sum, wide3_scale(a, factor));
}

WIDE_INLINE wide wide3_dot(wide3 a, wide3 b) {
    return wide_mad(wide_mad(wide_mul(a.x, b.x), a.y, b.y), a.z, b.z);
}

WIDE_INLINE wide3 wide3_cross(wide3 a, wide3 b) {
    return wide3_sub(wide3_mul((wide3){a.y, a.z, a.x}, (wide3){b.z, b.x, b.y}),
                     wide3_mul((wide3){a.z, a.x, a.y}, (wide3){b.y, b.z, b.x}));
}

// Reads eight floats at `offset` bytes into each of eight structs, as one vector for each float.
WIDE_INLINE void gather_floats(wide columns[LANES], const void *const items[LANES], size_t offset) {
    for (int i = 0; i < LANES; i++) {
        const void *run = (const char *)items[i] + offset;
        columns[i] = wide_load(run);
    }
    wide_transpose(columns);
}

// `field` is that of the first motion.
WIDE_INLINE wide_twist gather_twists(const twist *field, const uint32_t bodies[LANES]) {
    wide rows[LANES];
    for (int i = 0; i < LANES; i++) {
        rows[i] = wide_load(field[(size_t)2 * bodies[i]].all);
    }
    wide_transpose(rows);
    return (wide_twist){{rows[0], rows[1], rows[2]}, {rows[3], rows[4], rows[5]}};
}

// What is not dynamic may be in several groups at once, so it is left alone.
WIDE_INLINE void scatter_velocities(const batch *b, const uint32_t bodies[LANES], wide_twist v) {
    wide rows[LANES] = {v.linear.x,  v.linear.y,  v.linear.z, v.angular.x,
                        v.angular.y, v.angular.z, wide_of(0), wide_of(0)};
    twist unused;
    wide_transpose(rows);
    for (int i = 0; i < LANES; i++) {
        wide_store(bodies[i] < b->body_count ? b->motions[bodies[i]].velocity.all : unused.all,
                   rows[i]);
    }
}

// The two bodies' velocities, in each lane.
typedef struct velocities {
    wide_twist of[2];
} velocities;

WIDE_INLINE velocities gather(const batch *b, const contact_group *group) {
    return (velocities){{gather_twists(&b->motions->velocity, group->bodies[0]),
                         gather_twists(&b->motions->velocity, group->bodies[1])}};
}

WIDE_INLINE void scatter(const batch *b, const contact_group *group, const velocities *v) {
    scatter_velocities(b, group->bodies[0], v->of[0]);
    scatter_velocities(b, group->bodies[1], v->of[1]);
}

// The speed at which the first body's point leaves the second's, by their turning alone.
WIDE_INLINE wide turning_speed(const leverage *lever, const velocities *v) {
    return wide_sub(wide3_dot(lever->turns[0], v->of[0].angular),
                    wide3_dot(lever->turns[1], v->of[1].angular));
}

WIDE_INLINE wide linear_speed(wide3 direction, const velocities *v) {
    return wide3_dot(direction, wide3_sub(v->of[0].linear, v->of[1].linear));
}

WIDE_INLINE void apply_spins(velocities *v, const wide3 spins[2], wide impulse) {
    v->of[0].angular = wide3_mad(v->of[0].angular, spins[0], impulse);
    v->of[1].angular = wide3_sub(v->of[1].angular, wide3_scale(spins[1], impulse));
}

WIDE_INLINE void apply_linear(velocities *v, const constraint *c, wide3 impulse) {
    v->of[0].linear = wide3_add(v->of[0].linear, wide3_mul(c->yields[0], impulse));
    v->of[1].linear = wide3_sub(v->of[1].linear, wide3_mul(c->yields[1], impulse));
}

#endif
