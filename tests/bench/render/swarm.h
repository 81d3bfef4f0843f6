// What both sides of flat.sprites draw: tinted copies of one small image, which bounce around the
// picture, on black.
#ifndef BENCH_SWARM_H
#define BENCH_SWARM_H

#include "field.h"

#include <graft/random.h>

enum { SWARM_SPRITES = 50000, SWARM_SIDE = 8 };

static inline gft_vec2 swarm_place(gft_random *dice) {
    const float x = gft_random_float(dice, 0, FIELD_WIDTH - SWARM_SIDE);
    return (gft_vec2){x, gft_random_float(dice, 0, FIELD_HEIGHT - SWARM_SIDE)};
}

// In pixels a frame.
static inline gft_vec2 swarm_velocity(gft_random *dice) {
    const float x = gft_random_float(dice, -3, 3);
    return (gft_vec2){x, gft_random_float(dice, -3, 3)};
}

// One frame's move along one axis of the picture, which is `length` long.
static inline void swarm_move(float *place, float *velocity, float length) {
    *place += *velocity;
    if (*place < 0 || *place > length - SWARM_SIDE) {
        *velocity = -*velocity;
    }
}

#endif
