// A million triangles from one GLB file, loaded for the first time and ready to draw.
#include "terrain.h"

const bench_row bench_resource_glb = {.id = "resource.glb",
                                      .unit = "ns/triangle",
                                      .items = TERRAIN_TRIANGLES,
                                      .threads = 1,
                                      .ours = &terrain_ours,
                                      .peer = TERRAIN_PEER,
                                      .make_set = terrain_make_glb_set,
                                      .rounds = 10};
