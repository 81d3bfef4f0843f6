// The mean step of four seconds in which 5,000 boxes, spheres, capsules and hulls fall into a bowl
// of triangles. The sides take turns at short stretches of the fall, and each stretch keeps its
// best time over the falls.
#include "physics/contest.h"

#include <graft/graft.h>

enum { BODIES = 5000, STEPS = 10, STRETCHES = 24, FALLS = 2 };

typedef struct progress {
    uint32_t stretch; // the next
    double best[STRETCHES];
} progress;

static progress falls[CONTEST_SIDES];

static void begin_fall(void) {
    stage scene = stage_pile(BODIES);
    contest_engine()->open(&scene);
    stage_free(&scene);
    // Some engines make their shapes and trees in the first step, and others have done so by now.
    contest_step(1);
    falls[contest_side()].stretch = 0;
}

static void open_side(void) {
    for (uint32_t i = 0; i < STRETCHES; i++) {
        falls[contest_side()].best[i] = INFINITY;
    }
    begin_fall();
}

static void before(void) {
    if (falls[contest_side()].stretch == STRETCHES) {
        contest_engine()->close();
        begin_fall();
    }
}

static void run(void) {
    progress *fall = &falls[contest_side()];
    const uint64_t start = gft_platform->now();
    contest_step(STEPS);
    const double milliseconds = (double)(gft_platform->now() - start) / 1e6;
    fall->best[fall->stretch] = fmin(fall->best[fall->stretch], milliseconds);
    fall->stretch++;
}

// It is infinite until every stretch has been timed.
static double mean_step(void) {
    double sum = 0;
    for (uint32_t i = 0; i < STRETCHES; i++) {
        sum += falls[contest_side()].best[i];
    }
    return sum / (STRETCHES * STEPS);
}

// Spheres are judged from their places alone, and so by the same rule for every engine.
static float deepest_overlap(const stage *scene, const engine_sample *bodies) {
    float nearest = 2 * STAGE_BALL_RADIUS;
    for (uint32_t i = 0; i < BODIES; i++) {
        for (uint32_t k = 0; scene->bodies[i].shape == STAGE_BALL && k < i; k++) {
            if (scene->bodies[k].shape == STAGE_BALL) {
                const gft_vec3 between = gft_vec3_sub(bodies[i].position, bodies[k].position);
                nearest = gft_min(nearest, gft_vec3_length(between));
            }
        }
    }
    return 2 * STAGE_BALL_RADIUS - nearest;
}

static uint64_t close_side(void) {
    static engine_sample bodies[BODIES];
    const float highest = 12; // above the bowl, which is twice what a pile at rest comes to
    stage scene = stage_pile(BODIES);
    contest_step((STRETCHES - falls[contest_side()].stretch) * STEPS);
    uint32_t piled = 0;
    float height = 0, speed = 0;
    for (uint32_t i = 0; i < BODIES; i++) {
        bodies[i] = contest_engine()->sample(i);
        const gft_vec3 at = bodies[i].position;
        const float above = at.y - stage_bowl_height(at.x, at.z);
        piled += above > 0 && above < highest;
        height += at.y / BODIES;
        speed += gft_vec3_length(bodies[i].velocity) / BODIES;
    }
    contest_report("%.2f ms; %u in the pile; mean height %.3f m, mean speed %.3f m/s; spheres "
                   "overlap by %.1f mm at most",
                   mean_step(), piled, height, speed, 1000 * deepest_overlap(&scene, bodies));
    GFT_ASSERT(piled == BODIES);
    contest_engine()->close();
    stage_free(&scene);
    return piled;
}

static const bench_side sides[CONTEST_SIDES] = CONTEST(open_side, run, close_side, before);

const bench_row bench_physics_pile = {.id = "physics.pile",
                                      .unit = "ms/step",
                                      .items = BODIES,
                                      .threads = STAGE_THREADS,
                                      .set = BENCH_PHYSICS_SET,
                                      .ours = &sides[CONTEST_GRAFT],
                                      .peer = CONTEST_IF_BOX3D(sides),
                                      .rival = CONTEST_IF_JOLT(sides),
                                      .clock = mean_step,
                                      .rounds = FALLS * STRETCHES};
