// A table component added to every entity, and removed again.
#include "crowd.h"

const bench_row bench_ecs_toggle = {.id = "ecs.toggle",
                                    .unit = "ns/entity",
                                    .items = 100000,
                                    .threads = 1,
                                    .scalable = true,
                                    .ours = &graft_crowd[CROWD_TOGGLE],
                                    .peer = BENCH_IF_FLECS(flecs_crowd[CROWD_TOGGLE]),
                                    .aside = BENCH_IF_ENTT(entt_crowd[CROWD_TOGGLE])};
