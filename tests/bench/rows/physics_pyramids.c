// A step of 196 pyramids of 55 boxes that never sleep. All must stand for three seconds.
#include "physics/contest.h"

#include <graft/graft.h>

enum { PYRAMIDS = 196, ROWS = 10, BOXES = ROWS * (ROWS + 1) / 2 };
enum { WARM_STEPS = 20, STEPS = 5, ROUNDS = 32 };

// A top box that has moved by less than this is still on the two below it.
#define STANDING 0.25f

static double milliseconds, best[CONTEST_SIDES];

static void open_side(void) {
    stage scene = stage_pyramids(PYRAMIDS, ROWS);
    contest_engine()->open(&scene);
    stage_free(&scene);
    contest_step(WARM_STEPS);
    best[contest_side()] = INFINITY;
}

static void run(void) {
    const uint64_t start = gft_platform->now();
    contest_step(STEPS);
    milliseconds = (double)(gft_platform->now() - start) / 1e6 / STEPS;
    best[contest_side()] = fmin(best[contest_side()], milliseconds);
}

static uint64_t close_side(void) {
    stage scene = stage_pyramids(PYRAMIDS, ROWS);
    uint32_t standing = 0;
    float sideways = 0, sunk = 0;
    for (uint32_t top = BOXES - 1; top < scene.count; top += BOXES) {
        const engine_sample box = contest_engine()->sample(top);
        const gft_vec3 drift = gft_vec3_sub(box.position, scene.bodies[top].position);
        standing += box.awake && gft_vec3_length(drift) < STANDING;
        sideways = gft_max(sideways, gft_sqrt(drift.x * drift.x + drift.z * drift.z));
        sunk = gft_max(sunk, -drift.y);
    }
    contest_report("%.2f ms; %u stand; at worst a top box drifted %.2f mm and sank %.2f mm",
                   best[contest_side()], standing, 1000 * sideways, 1000 * sunk);
    GFT_ASSERT(standing == PYRAMIDS);
    contest_engine()->close();
    stage_free(&scene);
    return standing;
}

static double last_run(void) {
    return milliseconds;
}

static const bench_side sides[CONTEST_SIDES] = CONTEST(open_side, run, close_side, NULL);

const bench_row bench_physics_pyramids = {.id = "physics.pyramids",
                                          .unit = "ms/step",
                                          .items = PYRAMIDS * BOXES,
                                          .threads = STAGE_THREADS,
                                          .set = BENCH_PHYSICS_SET,
                                          .ours = &sides[CONTEST_GRAFT],
                                          .peer = CONTEST_IF_BOX3D(sides),
                                          .rival = CONTEST_IF_JOLT(sides),
                                          .clock = last_run,
                                          .rounds = ROUNDS};
