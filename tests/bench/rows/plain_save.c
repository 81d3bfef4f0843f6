// Writing a world of ordinary entities to a save; flecs writes its world as JSON.
#include "army.h"

const bench_row bench_plain_save = {.id = "plain.save",
                                    .unit = "ns/entity",
                                    .items = ARMY_ENTITIES,
                                    .threads = 1,
                                    .scalable = true,
                                    .rounds = ARMY_ROUNDS,
                                    .make_set = army_make_set,
                                    .ours = &army_save,
                                    .peer = BENCH_IF_FLECS(army_save_flecs)};
