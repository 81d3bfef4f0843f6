// A joint as rows: the directions in which it holds its bodies, and those in which it lets them go.
#ifndef PHYSICS_JOINT_ROWS_H
#define PHYSICS_JOINT_ROWS_H

#include "batch.h"

enum { MOST_LOCKS = 6 };

// The rows after the locks. A ball has all four, and the others at most the first.
enum { FREE_TRAVEL, FREE_SWING, FREE_CONE = FREE_SWING + 2, MOST_FREE };

// One direction in which the first body can move relative to the second.
typedef struct row {
    gft_vec3 linear;
    gft_vec3 turns[2]; // the torque on each of a unit of impulse
    gft_vec3 spins[2]; // the spin that this gives
    float error;       // how far it has moved that way
    // The rows are factored as LDL, so that the locks are solved as one. These are its row of L,
    // and the inverse of its entry in D: the mass that it has while the locks before it hold.
    float coupling[MOST_LOCKS];
    float mass;
} row;

struct joint_rows {
    joint *joint;
    uint32_t sides[2];
    compliance yields[2];
    uint32_t lock_count;
    uint32_t free_count;
    row locks[MOST_LOCKS];
    row free[MOST_FREE];
    gft_vec3 lever; // the first body's, as it is now
    float travel;
};

// Makes the rows for where the bodies are now.
void joint_rows_update(const batch *b, joint_rows *rows);

static inline bool joint_has_limits(const gft_joint *c) {
    return c->limits.x != 0 || c->limits.y != 0;
}

#endif
