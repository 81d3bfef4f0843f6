// Queue events of 16 bytes, and deliver them to eight listeners.
#include "hits.h"

static void open_ours(void) {
    hits_listen(8);
}

static const bench_side ours = {"Graft", open_ours, hits_run, hits_close, NULL};

const bench_row bench_events_eight = {.id = "events.eight",
                                      .unit = "ns/event",
                                      .items = HITS_PER_RUN,
                                      .threads = 1,
                                      .ours = &ours,
                                      .peer = BENCH_IF_ENTT(entt_eight_listeners)};
