// The peak of resident memory while a save opens, with the world that it makes.
#include "army.h"

const bench_row bench_plain_open_memory = {.id = "plain.open_memory",
                                           .unit = "B/entity",
                                           .items = ARMY_ENTITIES,
                                           .threads = 1,
                                           .scalable = true,
                                           .weighed = true,
                                           .at_peak = true,
                                           .make_set = army_make_set,
                                           .ours = &army_open,
                                           .peer = BENCH_IF_FLECS(army_open_flecs)};
