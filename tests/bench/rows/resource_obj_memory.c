// The peak of resident memory while the OBJ file loads.
#include "terrain.h"

const bench_row bench_resource_obj_memory = {.id = "resource.obj_memory",
                                             .unit = "B/triangle",
                                             .items = TERRAIN_TRIANGLES,
                                             .threads = 1,
                                             .ours = &terrain_ours,
                                             .peer = TERRAIN_PEER,
                                             .make_set = terrain_make_obj_set,
                                             .weighed = true,
                                             .at_peak = true};
