// A sparse component added to every entity, and removed again.
#include "crowd.h"

const bench_row bench_ecs_toggle_sparse = {.id = "ecs.toggle_sparse",
                                           .unit = "ns/entity",
                                           .items = 100000,
                                           .threads = 1,
                                           .scalable = true,
                                           .ours = &graft_crowd[CROWD_TOGGLE_SPARSE],
                                           .peer = BENCH_IF_ENTT(entt_crowd[CROWD_TOGGLE_SPARSE])};
