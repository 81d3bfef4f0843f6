// A million triangles from one OBJ file, ready to draw.
#include "terrain.h"

const bench_row bench_resource_obj = {.id = "resource.obj",
                                      .unit = "ns/triangle",
                                      .items = TERRAIN_TRIANGLES,
                                      .threads = 1,
                                      .ours = &terrain_ours,
                                      .peer = TERRAIN_PEER,
                                      .make_set = terrain_make_obj_set,
                                      .rounds = 3};
