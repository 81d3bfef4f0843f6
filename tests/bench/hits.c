// Our side of the events rows: post through the bus, and let a frame deliver.
#include "hits.h"

#include <graft/events.h>
#include <graft/hash.h>

static uint64_t totals[MAX_HIT_LISTENERS];

#define DEFINE_TALLY(unused, number) \
    GFT_LISTENER(tally_##number, Hit, hit) { \
        hit_tally(&totals[number], hit); \
    }
GFT_EACH(DEFINE_TALLY, ~, 0, 1, 2, 3, 4, 5, 6, 7)

void hits_listen(int listener_count) {
    const gft_listener *const listeners[MAX_HIT_LISTENERS] = {
        &tally_0, &tally_1, &tally_2, &tally_3, &tally_4, &tally_5, &tally_6, &tally_7};
    memset(totals, 0, sizeof totals);
    for (int i = 0; i < listener_count; i++) {
        gft_events->listen(listeners[i]);
    }
}

void hits_run(void) {
    for (uint32_t i = 0; i < HITS_PER_RUN; i++) {
        gft_post(Hit, HIT_FIELDS(i));
    }
    bench_frame();
}

GFT_LISTENER(on_heal, Heal, heal) {
    heal_tally(&totals[1], heal);
}

void mixed_open(void) {
    hits_listen(1);
    gft_events->listen(&on_heal);
}

void mixed_run(void) {
    for (uint32_t i = 0, pairs = bench_items() / 2; i < pairs; i++) {
        gft_post(Hit, HIT_FIELDS(i));
        gft_post(Heal, .target = i, .amount = 5);
    }
    bench_frame();
}

uint64_t hits_digest(const uint64_t sums[MAX_HIT_LISTENERS]) {
    return gft_hash_bytes(sums, MAX_HIT_LISTENERS * sizeof *sums);
}

uint64_t hits_close(void) {
    return hits_digest(totals);
}
