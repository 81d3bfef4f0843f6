// Entities made as the tutorial does, with a gft_add for each component. The peers make them in
// their fastest way: flecs straight in their table, and EnTT through cached storages.
#include "crowd.h"

const bench_row bench_plain_create = {.id = "plain.create",
                                      .unit = "ns/entity",
                                      .items = 100000,
                                      .threads = 1,
                                      .scalable = true,
                                      .ours = &graft_crowd[CROWD_ADD],
                                      .peer = BENCH_IF_FLECS(flecs_crowd[CROWD_CREATE]),
                                      .rival = BENCH_IF_ENTT(entt_crowd[CROWD_CREATE])};
