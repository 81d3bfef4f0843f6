// Systems that spawn and destroy 10,000 bullets in each step, of the 100,000 that live. Graft's
// frame also names them and works out their world transforms; flecs's only have a transform.
#include "shooting.h"

const bench_row bench_plain_bullets = {.id = "plain.bullets",
                                       .unit = "ns/shot",
                                       .items = 10000,
                                       .threads = 1,
                                       .scalable = true,
                                       .set = BENCH_SCENE_SET,
                                       .ours = &graft_shooting[SHOOTING_SPAWNED],
                                       .peer = BENCH_IF_FLECS(flecs_shooting[SHOOTING_SPAWNED])};
