// The restoration of a snapshot over a world in which every component has changed.
#include "copies.h"

const bench_row bench_timeline_restore = {.id = "timeline.restore",
                                          .unit = "ns/entity",
                                          .items = 100000,
                                          .threads = 1,
                                          .set = BENCH_SCENE_SET,
                                          .scalable = true,
                                          .ours = &graft_copies[COPIES_RESTORE],
                                          .peer = &memcpy_copies[COPIES_RESTORE]};
