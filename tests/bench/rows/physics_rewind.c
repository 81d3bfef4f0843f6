// A capture and a restoration of 10,010 awake boxes in pyramids. A step before each changes all
// that they hold, and is not counted. The step after the restoration must give what it gave before.
#include "physics/contest.h"

#include <graft/graft.h>

enum { PYRAMIDS = 182, ROWS = 10, BODIES = PYRAMIDS * ROWS * (ROWS + 1) / 2, WARM_STEPS = 5 };

enum { CAPTURE, STEP, RESTORE, STEP_AGAIN, PARTS };

static double last[PARTS], best[CONTEST_SIDES][PARTS];

static void open_side(void) {
    stage scene = stage_pyramids(PYRAMIDS, ROWS);
    scene.repeatable = true;
    contest_engine()->open(&scene);
    stage_free(&scene);
    contest_step(WARM_STEPS);
    for (uint32_t part = 0; part < PARTS; part++) {
        best[contest_side()][part] = INFINITY;
    }
}

static void time_part(uint32_t part, void (*work)(void)) {
    const uint64_t start = gft_platform->now();
    work();
    last[part] = (double)(gft_platform->now() - start) / 1e6;
    best[contest_side()][part] = fmin(best[contest_side()][part], last[part]);
}

static void sample_all(engine_sample *bodies) {
    const engine *own = contest_engine();
    for (uint32_t i = 0; i < BODIES; i++) {
        bodies[i] = own->sample(i);
        GFT_ASSERT(bodies[i].awake);
    }
}

static bool same(gft_vec3 a, gft_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static uint32_t count_changed(const engine_sample *before, const engine_sample *after) {
    uint32_t changed = 0;
    for (uint32_t i = 0; i < BODIES; i++) {
        changed += !same(before[i].position, after[i].position) ||
                   !same(before[i].velocity, after[i].velocity);
    }
    return changed;
}

static void run(void) {
    static engine_sample captured[BODIES], stepped[BODIES], now[BODIES];
    const engine *own = contest_engine();
    sample_all(captured);
    time_part(CAPTURE, own->capture);
    time_part(STEP, own->step);
    sample_all(stepped);
    GFT_ASSERT(count_changed(captured, stepped) > BODIES * 99 / 100);
    time_part(RESTORE, own->restore);
    sample_all(now);
    GFT_ASSERT(count_changed(captured, now) == 0);
    time_part(STEP_AGAIN, own->step);
    sample_all(now);
    GFT_ASSERT(count_changed(stepped, now) == 0);
}

// The two steps' times show any work that a restoration has only put off.
static uint64_t close_side(void) {
    const double *own = best[contest_side()];
    contest_report("capture %.2f ms, restore %.2f ms; a step %.2f ms, and %.2f ms once restored",
                   own[CAPTURE], own[RESTORE], own[STEP], own[STEP_AGAIN]);
    contest_engine()->close();
    return BODIES;
}

static double last_run(void) {
    return last[CAPTURE] + last[RESTORE];
}

static const bench_side sides[CONTEST_SIDES] = CONTEST(open_side, run, close_side, NULL);

const bench_row bench_physics_rewind = {.id = "physics.rewind",
                                        .unit = "ms",
                                        .items = BODIES,
                                        .threads = STAGE_THREADS,
                                        .set = BENCH_PHYSICS_SET,
                                        .ours = &sides[CONTEST_GRAFT],
                                        .peer = CONTEST_IF_JOLT(sides),
                                        .clock = last_run};
