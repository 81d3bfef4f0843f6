// The peak of resident memory that saving adds to the world's.
#include "army.h"

const bench_row bench_plain_save_memory = {.id = "plain.save_memory",
                                           .unit = "B/entity",
                                           .items = ARMY_ENTITIES,
                                           .threads = 1,
                                           .scalable = true,
                                           .weighed = true,
                                           .at_peak = true,
                                           .make_set = army_make_set,
                                           .ours = &army_save,
                                           .peer = BENCH_IF_FLECS(army_save_flecs)};
