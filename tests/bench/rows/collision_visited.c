// A frame of one step in which a few colliders walk among 100,000 at rest, and a few are made and
// destroyed, against the same among 1,000.
#include "yard.h"

const bench_row bench_collision_visited = {.id = "collision.visited",
                                           .unit = "us/step",
                                           .items = 100000,
                                           .threads = 1,
                                           .set = BENCH_COLLISION_SET,
                                           .scalable = true,
                                           .ours = &yard_large_visited,
                                           .peer = &yard_small_visited,
                                           .clock = yard_microseconds,
                                           .rounds = 5};
