// Post events of two types in turn, and deliver each type to its listener.
#include "hits.h"

static const bench_side ours = {"Graft", mixed_open, mixed_run, hits_close, NULL};

const bench_row bench_plain_events = {.id = "plain.events",
                                      .unit = "ns/event",
                                      .items = 100000,
                                      .threads = 1,
                                      .ours = &ours,
                                      .peer = BENCH_IF_ENTT(entt_two_types),
                                      .scalable = true};
