// What a frame of a still world of 100,000 cubes costs with a driver that draws nothing, against
// one of only the 1,000 that are in sight. At the end both are drawn, and the pictures compared.
#include "render/field.h"
#include "render/render_run.h"

static const render_run timed = {.frames = 1000};

static void run_large(void) {
    render_run_town(timed, bench_items());
}

static uint64_t close_large(void) {
    render_run_town((render_run){"graft.png", .frames = 1}, bench_items());
    return render_run_is_filled();
}

static void run_small(void) {
    render_run_town(timed, TOWN_IN_SIGHT);
}

static uint64_t close_small(void) {
    render_run_town((render_run){"small.png", .frames = 1}, TOWN_IN_SIGHT);
    return render_run_agrees("small.png", true);
}

static const bench_side large = {"Graft", render_run_open, run_large, close_large, NULL};
static const bench_side small = {"the same with 1,000", render_run_open, run_small, close_small,
                                 NULL};

const bench_row bench_render_still = {.id = "render.still",
                                      .unit = "ms/frame",
                                      .items = 100000,
                                      .threads = 1,
                                      .scalable = true,
                                      .ours = &large,
                                      .peer = &small,
                                      .clock = render_run_milliseconds,
                                      .make_set = render_run_make_set,
                                      .rounds = 5};
