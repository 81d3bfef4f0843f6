// The work of the rows in which systems make and destroy entities. In each step every gun fires one
// shot, and the shots of SHOT_STEPS steps ago are destroyed. There is a gun for each item.
#ifndef BENCH_SHOOTING_H
#define BENCH_SHOOTING_H

#include "bench.h"

enum {
    SHOOTING_BARE,    // a shot is created, and has a position
    SHOOTING_SPAWNED, // it is spawned by name, and has a transform
    SHOOTING_WORKS,
};

GFT_EXTERN const bench_side graft_shooting[SHOOTING_WORKS], flecs_shooting[SHOOTING_WORKS];

#endif
