// Loading a scene file of ordinary entities; flecs reads the same world from its JSON.
#include "army.h"

const bench_row bench_scene_load = {.id = "scene.load",
                                    .unit = "ns/entity",
                                    .items = ARMY_ENTITIES,
                                    .threads = 1,
                                    .scalable = true,
                                    .rounds = ARMY_ROUNDS,
                                    .make_set = army_make_set,
                                    .ours = &army_load,
                                    .peer = BENCH_IF_FLECS(army_open_flecs)};
