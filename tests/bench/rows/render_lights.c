// The same frame with 128 lamps, against Graft's own shader with every lamp at every pixel.
#include "render/render_run.h"

enum { FRAMES = 6 };

static void run_binned(void) {
    render_run_graft((render_run){"graft.png", FRAMES, .lamps = true});
}

static void run_unbinned(void) {
    render_run_graft((render_run){"unbinned.png", FRAMES, .lamps = true, .unbinned = true});
}

static uint64_t close_unbinned(void) {
    return render_run_agrees("unbinned.png", true);
}

static const bench_side binned = {"Graft", render_run_open, run_binned, render_run_is_filled, NULL};
static const bench_side unbinned = {"every light at every pixel", render_run_open, run_unbinned,
                                    close_unbinned, NULL};

const bench_row bench_render_lights = {.id = "render.lights",
                                       .unit = "ms/frame",
                                       .items = 1,
                                       .threads = 1,
                                       .ours = &binned,
                                       .peer = &unbinned,
                                       .clock = render_run_milliseconds,
                                       .make_set = render_run_make_set,
                                       .rounds = 3};
