// As render.still, but a bullet is made and one destroyed in each frame.
#include "render/field.h"
#include "render/render_run.h"

static const render_run timed = {.frames = 1000, .moving = true};

static void run_large(void) {
    render_run_town(timed, bench_items());
}

static uint64_t close_large(void) {
    render_run_town((render_run){"graft.png", .frames = 1, .moving = true}, bench_items());
    return render_run_is_filled();
}

static void run_small(void) {
    render_run_town(timed, TOWN_IN_SIGHT);
}

static uint64_t close_small(void) {
    render_run_town((render_run){"small.png", .frames = 1, .moving = true}, TOWN_IN_SIGHT);
    return render_run_agrees("small.png", true);
}

static const bench_side large = {"Graft", render_run_open, run_large, close_large, NULL};
static const bench_side small = {"the same with 1,000", render_run_open, run_small, close_small,
                                 NULL};

const bench_row bench_render_bullets = {.id = "render.bullets",
                                        .unit = "ms/frame",
                                        .items = 100000,
                                        .threads = 1,
                                        .scalable = true,
                                        .ours = &large,
                                        .peer = &small,
                                        .clock = render_run_milliseconds,
                                        .make_set = render_run_make_set,
                                        .rounds = 5};
