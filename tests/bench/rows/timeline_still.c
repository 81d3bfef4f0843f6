// A snapshot of a world in which a hundredth of the entities have changed since the one before.
#include "copies.h"

const bench_row bench_timeline_still = {.id = "timeline.still",
                                        .unit = "ns/entity",
                                        .items = 100000,
                                        .threads = 1,
                                        .set = BENCH_SCENE_SET,
                                        .scalable = true,
                                        .ours = &graft_copies[COPIES_STILL],
                                        .peer = &memcpy_copies[COPIES_STILL]};
