// A frame of one step with 100,000 colliders at rest, against the same with 1,000.
#include "yard.h"

const bench_row bench_plain_resting = {.id = "plain.resting",
                                       .unit = "us/step",
                                       .items = 100000,
                                       .threads = 1,
                                       .set = BENCH_COLLISION_SET,
                                       .scalable = true,
                                       .ours = &yard_large,
                                       .peer = &yard_small,
                                       .clock = yard_microseconds,
                                       .rounds = 5};
