// A seek to any frame of the arena's last minute, against running 60 steps from that frame. Only
// the first visit to each span counts, in which the timeline also proves that span deterministic.
#include "bench.h"
#include "workshop.h"

#include <graft/graft.h>

// The recording's busiest minute is its last. A span between two keyframes has 30 frames.
enum { FRAMES = 4200, MINUTE = 3600, SPAN = 30, ROUNDS = 4, PLACES = MINUTE / SPAN / ROUNDS };

typedef struct side {
    uint32_t round;
    uint64_t digest;
} side;

static side seeking, stepping;
static double elapsed, best_first_visits;

static void make_set(GFT_UNUSED const char *folder) {
    workshop_shell("echo '{\"extends\": \"arena\", \"remove\": [\"window\", \"renderer\"],"
                   " \"modules\": [\"counter\"]}' >graft.json");
}

// Returns the nanoseconds that it took.
static double seek(side *s, uint32_t number) {
    const uint32_t span = (number * 7 % PLACES) * ROUNDS + s->round % ROUNDS;
    const uint64_t start = gft_platform->now();
    GFT_ASSERT(
        gft_timeline->seek_frame(FRAMES - MINUTE + span * SPAN + gft_hash_mix(span) % SPAN, NULL));
    bench_frame();
    const uint64_t end = gft_platform->now();
    s->digest = gft_hash_add(s->digest, gft_capture->checksum((gft_snapshot){0}));
    return (double)(end - start);
}

static void open_ours(void) {
    while (gft_frame->time()->frame < FRAMES) {
        bench_frame();
    }
    seeking = stepping = (side){0};
    best_first_visits = INFINITY;
}

static void run_ours(void) {
    elapsed = 0;
    for (uint32_t i = 0; i < PLACES; i++) {
        elapsed += seek(&seeking, i);
    }
    if (seeking.round++ < ROUNDS && elapsed < best_first_visits) {
        best_first_visits = elapsed;
    }
}

static void run_peer(void) {
    elapsed = 0;
    for (uint32_t i = 0; i < PLACES; i++) {
        seek(&stepping, i);
        const uint64_t start = gft_platform->now();
        GFT_ASSERT(gft_capture->run_steps(GFT_STEPS_PER_SECOND, NULL));
        elapsed += (double)(gft_platform->now() - start);
    }
    stepping.round++;
}

static void open_peer(void) {
}

static uint64_t close_ours(void) {
    return seeking.digest;
}

static uint64_t close_peer(void) {
    return stepping.digest;
}

static double last_run(void) {
    return elapsed / PLACES;
}

static double first_visits(void) {
    return best_first_visits / PLACES;
}

static const bench_side ours = {"Graft", open_ours, run_ours, close_ours, NULL};
static const bench_side peer = {"60 steps", open_peer, run_peer, close_peer, NULL};

const bench_row bench_timeline_seek = {.id = "timeline.seek",
                                       .unit = "ns/seek",
                                       .items = PLACES,
                                       .threads = 1,
                                       .fps = 1000000,
                                       .ours = &ours,
                                       .peer = &peer,
                                       .make_set = make_set,
                                       .replay = BENCH_REPLAYS "/arena.replay",
                                       .rounds = ROUNDS,
                                       .figure = first_visits,
                                       .clock = last_run};
