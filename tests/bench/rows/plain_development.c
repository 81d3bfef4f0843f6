// The system of a new game as `graft run` builds it, against the same as `graft bundle` does. Both
// games are in one run, each with entities of its own, and the profile times each system.
#include "bench.h"
#include "workshop.h"

#include <graft/graft.h>

#include <stdlib.h>

typedef struct game {
    const char *module;
    const char *component;
    gft_entity *entities;
} game;

static game daily = {"daily", "Spin", NULL};
static game shipped = {"shipped", "ShippedSpin", NULL};
static const game *timed;

static void make_set(GFT_UNUSED const char *folder) {
    workshop_shell("G='" BENCH_LAUNCHER "' && { \"$G\" new daily && \"$G\" new shipped && "
                   "sed -i s/Spin/ShippedSpin/g shipped/src/shipped.c && "
                   "\"$G\" bundle shipped bundle; } > log 2>&1 && mv daily/* . && "
                   "sed -i 's|\"build/daily\"|&, \"shipped/build/optimised/shipped\"|' graft.json");
}

static void populate(game *g) {
    const gft_type *spin = gft_types->find(g->component, NULL);
    g->entities = calloc(bench_items(), sizeof *g->entities);
    GFT_ASSERT(spin && g->entities);
    for (uint32_t i = 0; i < bench_items(); i++) {
        g->entities[i] = gft_ecs->create();
        GFT_ASSERT(gft_add(g->entities[i], gft_transform));
        *(float *)gft_ecs->add(g->entities[i], spin) = (float)(i % 360);
    }
}

static void step(const game *g) {
    timed = g;
    gft_profile->measure();
    bench_frame();
}

static double time_of_system(void) {
    const gft_frame_profile frame = gft_profile->last_frame();
    uint64_t total = 0;
    for (const gft_timing *timing = frame.timings; timing < frame.timings + frame.count; timing++) {
        const bool is_it = !strcmp(timing->module, timed->module) && !strcmp(timing->name, "spin");
        total += is_it ? timing->main_nanoseconds : 0;
    }
    GFT_ASSERT(total > 0);
    return (double)total / bench_items();
}

static uint64_t digest_of(game *g) {
    uint64_t digest = 0;
    for (uint32_t i = 0; i < bench_items(); i++) {
        const gft_quat rotation = gft_read(g->entities[i], gft_transform)->rotation;
        digest = gft_hash_add(digest, gft_hash_bytes(&rotation, sizeof rotation));
    }
    free(g->entities);
    return digest;
}

static void open_ours(void) {
    populate(&daily);
}

static void open_peer(void) {
    populate(&shipped);
}

static void run_ours(void) {
    step(&daily);
}

static void run_peer(void) {
    step(&shipped);
}

static uint64_t close_ours(void) {
    return digest_of(&daily);
}

static uint64_t close_peer(void) {
    return digest_of(&shipped);
}

static const bench_side ours = {"graft run", open_ours, run_ours, close_ours, NULL};
static const bench_side peer = {"graft bundle", open_peer, run_peer, close_peer, NULL};

const bench_row bench_plain_development = {.id = "plain.development",
                                           .unit = "ns/entity",
                                           .items = 100000,
                                           .threads = 1,
                                           .ours = &ours,
                                           .peer = &peer,
                                           .make_set = make_set,
                                           .scalable = true,
                                           .clock = time_of_system};
