// One component of every entity, read in random order.
#include "crowd.h"

const bench_row bench_ecs_get = {.id = "ecs.get",
                                 .unit = "ns/entity",
                                 .items = 100000,
                                 .threads = 1,
                                 .scalable = true,
                                 .ours = &graft_crowd[CROWD_GET],
                                 .peer = BENCH_IF_FLECS(flecs_crowd[CROWD_GET]),
                                 .aside = BENCH_IF_ENTT(entt_crowd[CROWD_GET])};
