// Opening that save in an empty world; flecs reads its world from JSON.
#include "army.h"

const bench_row bench_plain_open = {.id = "plain.open",
                                    .unit = "ns/entity",
                                    .items = ARMY_ENTITIES,
                                    .threads = 1,
                                    .scalable = true,
                                    .rounds = ARMY_ROUNDS,
                                    .make_set = army_make_set,
                                    .ours = &army_open,
                                    .peer = BENCH_IF_FLECS(army_open_flecs)};
