// The work that the events rows share: hits are queued, and each listener adds them up.
#ifndef BENCH_HITS_H
#define BENCH_HITS_H

#include "bench.h"

#include <graft/declare.h>

GFT_STRUCT(Hit, (uint32_t, target), (uint32_t, source), (uint32_t, damage), (uint32_t, kind));

GFT_STRUCT(Heal, (uint32_t, target), (uint32_t, amount));

enum { HITS_PER_RUN = 10000, MAX_HIT_LISTENERS = 8 };

// The fields of hit number `i`.
#define HIT_FIELDS(i) (i), (i) + 7, (i) >> 3, 1

static inline void hit_tally(uint64_t *total, const Hit *hit) {
    *total += hit->target + hit->source + hit->damage + hit->kind;
}

static inline void heal_tally(uint64_t *total, const Heal *heal) {
    *total += heal->target + heal->amount;
}

GFT_EXTERN uint64_t hits_digest(const uint64_t sums[MAX_HIT_LISTENERS]);

// Our side.
GFT_EXTERN void hits_listen(int listener_count);
GFT_EXTERN void hits_run(void);
// The same with hits and heals in turn.
GFT_EXTERN void mixed_open(void);
GFT_EXTERN void mixed_run(void);
GFT_EXTERN uint64_t hits_close(void);

GFT_EXTERN const bench_side entt_one_listener, entt_eight_listeners, entt_two_types;

#endif
