// Systems that create and destroy 10,000 entities in each step, of the 100,000 that live.
#include "shooting.h"

const bench_row bench_plain_deferred = {.id = "plain.deferred",
                                        .unit = "ns/shot",
                                        .items = 10000,
                                        .threads = 1,
                                        .scalable = true,
                                        .ours = &graft_shooting[SHOOTING_BARE],
                                        .peer = BENCH_IF_FLECS(flecs_shooting[SHOOTING_BARE])};
