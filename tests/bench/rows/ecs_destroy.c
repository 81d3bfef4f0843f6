// Entities destroyed in random order.
#include "crowd.h"

const bench_row bench_ecs_destroy = {.id = "ecs.destroy",
                                     .unit = "ns/entity",
                                     .items = 100000,
                                     .threads = 1,
                                     .scalable = true,
                                     .ours = &graft_crowd[CROWD_DESTROY],
                                     .peer = BENCH_IF_FLECS(flecs_crowd[CROWD_DESTROY]),
                                     .rival = BENCH_IF_ENTT(entt_crowd[CROWD_DESTROY])};
