// A snapshot of a world in which every component has changed since the one before, which is
// discarded.
#include "copies.h"

const bench_row bench_timeline_capture = {.id = "timeline.capture",
                                          .unit = "ns/entity",
                                          .items = 100000,
                                          .threads = 1,
                                          .set = BENCH_SCENE_SET,
                                          .scalable = true,
                                          .ours = &graft_copies[COPIES_CAPTURE],
                                          .peer = &memcpy_copies[COPIES_CAPTURE]};
