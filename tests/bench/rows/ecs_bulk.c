// Entities of two components, made in one call.
#include "crowd.h"

const bench_row bench_ecs_bulk = {.id = "ecs.bulk",
                                  .unit = "ns/entity",
                                  .items = 100000,
                                  .threads = 1,
                                  .scalable = true,
                                  .ours = &graft_crowd[CROWD_BULK],
                                  .peer = BENCH_IF_FLECS(flecs_crowd[CROWD_BULK]),
                                  .aside = BENCH_IF_ENTT(entt_crowd[CROWD_BULK])};
