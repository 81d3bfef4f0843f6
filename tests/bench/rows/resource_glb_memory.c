// The peak of resident memory while the GLB file loads.
#include "terrain.h"

const bench_row bench_resource_glb_memory = {.id = "resource.glb_memory",
                                             .unit = "B/triangle",
                                             .items = TERRAIN_TRIANGLES,
                                             .threads = 1,
                                             .ours = &terrain_ours,
                                             .peer = TERRAIN_PEER,
                                             .make_set = terrain_make_glb_set,
                                             .weighed = true,
                                             .at_peak = true};
