// Entities of two components, made one by one.
#include "crowd.h"

const bench_row bench_ecs_create = {.id = "ecs.create",
                                    .unit = "ns/entity",
                                    .items = 100000,
                                    .threads = 1,
                                    .scalable = true,
                                    .ours = &graft_crowd[CROWD_CREATE],
                                    .peer = BENCH_IF_FLECS(flecs_crowd[CROWD_CREATE]),
                                    .rival = BENCH_IF_ENTT(entt_crowd[CROWD_CREATE])};
