// The resident memory of entities with 24 bytes of components, made one by one.
#include "crowd.h"

const bench_row bench_ecs_memory = {.id = "ecs.memory",
                                    .unit = "B/entity",
                                    .items = 1000000,
                                    .threads = 1,
                                    .scalable = true,
                                    .weighed = true,
                                    .ours = &graft_crowd[CROWD_MEMORY],
                                    .peer = BENCH_IF_FLECS(flecs_crowd[CROWD_MEMORY]),
                                    .rival = BENCH_IF_ENTT(entt_crowd[CROWD_MEMORY])};
