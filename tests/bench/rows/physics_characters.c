// A thousand capsules, each steered and moved one step round a circle on hills of triangles. They
// pass through each other. All must keep to the ground, and to their speed.
#include "physics/contest.h"

#include <graft/graft.h>

enum { WALKERS = 1000, WARM_STEPS = 30, STEPS = 10, ROUNDS = 72 };

// What has been seen of one side's walkers, between its runs.
typedef struct tally {
    gft_vec3 places[WALKERS];
    uint32_t looks;
    uint32_t grounded;
    double walked;
    float lowest, highest; // of their feet, above the hills
} tally;

static tally tallies[CONTEST_SIDES];

static void open_side(void) {
    stage scene = stage_walkers(WALKERS);
    contest_engine()->open(&scene);
    stage_free(&scene);
    contest_step(WARM_STEPS);
    tallies[contest_side()] = (tally){.lowest = INFINITY, .highest = -INFINITY};
}

static void look(void) {
    tally *seen = &tallies[contest_side()];
    for (uint32_t i = 0; i < WALKERS; i++) {
        const engine_sample walker = contest_engine()->sample(i);
        const gft_vec3 at = walker.position;
        const float feet = at.y - STAGE_WALKER_HEIGHT / 2 - stage_hills_height(at.x, at.z);
        seen->walked += seen->looks ? gft_vec3_length(gft_vec3_sub(at, seen->places[i])) : 0;
        seen->places[i] = at;
        seen->grounded += walker.grounded;
        seen->lowest = gft_min(seen->lowest, feet);
        seen->highest = gft_max(seen->highest, feet);
    }
    seen->looks++;
}

static void run(void) {
    contest_step(STEPS);
}

static uint64_t close_side(void) {
    const tally *seen = &tallies[contest_side()];
    const double grounded = (double)seen->grounded / WALKERS / seen->looks;
    const double seconds = (double)(seen->looks - 1) * STEPS * STAGE_STEP_SECONDS;
    const double speed = seen->walked / WALKERS / seconds;
    contest_report("grounded %.2f%% of the time, at %.2f m/s, with feet %.0f to %.0f mm above the "
                   "hills",
                   100 * grounded, speed, 1000 * seen->lowest, 1000 * seen->highest);
    GFT_ASSERT(grounded > 0.99 && fabs(speed / STAGE_WALKER_SPEED - 1) < 0.1);
    GFT_ASSERT(seen->lowest > -0.1f && seen->highest < 0.2f);
    contest_engine()->close();
    return seen->looks;
}

static const bench_side sides[CONTEST_SIDES] = CONTEST(open_side, run, close_side, look);

const bench_row bench_physics_characters = {.id = "physics.characters",
                                            .unit = "ns/character",
                                            .items = WALKERS * STEPS,
                                            .threads = STAGE_THREADS,
                                            .set = BENCH_PHYSICS_SET,
                                            .ours = &sides[CONTEST_GRAFT],
                                            .peer = CONTEST_IF_JOLT(sides),
                                            .rounds = ROUNDS};
