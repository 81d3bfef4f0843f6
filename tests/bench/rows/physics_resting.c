// A step of 100 awake boxes beside 50,000 that have fallen asleep, against the same 100 alone. A
// process has one world, so each side fills it afresh for its run.
#include "bench.h"
#include "physics/engine.h"

#include <graft/graft.h>

enum { PYRAMIDS = 10, ROWS = 4, AWAKE = PYRAMIDS * ROWS * (ROWS + 1) / 2, SLEEPERS = 50000 };
enum { SETTLING_STEPS = 120, STEPS = 50, STRETCHES = 10 };

static double microseconds;

static double best_stretch(void) {
    double best = INFINITY;
    for (uint32_t stretch = 0; stretch < STRETCHES; stretch++) {
        const uint64_t start = gft_platform->now();
        for (uint32_t i = 0; i < STEPS; i++) {
            engine_graft.step();
        }
        best = fmin(best, (double)(gft_platform->now() - start) / 1000 / STEPS);
    }
    return best;
}

static void run(uint32_t sleepers) {
    stage scene = stage_pyramids(PYRAMIDS, ROWS);
    stage_add_sleepers(&scene, sleepers);
    engine_graft.open(&scene);
    for (uint32_t i = 0; i < SETTLING_STEPS; i++) {
        engine_graft.step();
    }
    microseconds = best_stretch();
    for (uint32_t i = 0; i < scene.count; i++) {
        const engine_sample box = engine_graft.sample(i);
        GFT_ASSERT(box.awake == (i < AWAKE));
        GFT_ASSERT(gft_vec3_length(gft_vec3_sub(box.position, scene.bodies[i].position)) < 0.1f);
    }
    engine_graft.close();
    stage_free(&scene);
}

static void run_crowded(void) {
    run(SLEEPERS);
}

static void run_alone(void) {
    run(0);
}

static void open_side(void) {
    microseconds = INFINITY;
}

// Each run has checked its own boxes.
static uint64_t close_side(void) {
    return AWAKE;
}

static double last_run(void) {
    return microseconds;
}

static const bench_side crowded = {"Graft", open_side, run_crowded, close_side, NULL};
static const bench_side alone = {"the same 100 alone", open_side, run_alone, close_side, NULL};

const bench_row bench_physics_resting = {.id = "physics.resting",
                                         .unit = "us/step",
                                         .items = SLEEPERS,
                                         .threads = STAGE_THREADS,
                                         .set = BENCH_PHYSICS_SET,
                                         .ours = &crowded,
                                         .peer = &alone,
                                         .clock = last_run,
                                         .rounds = 3};
