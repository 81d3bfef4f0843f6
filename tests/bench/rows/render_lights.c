// The same frame with 128 lamps, against Graft's own shader with every lamp at every pixel.
#include "render/render_run.h"

enum { FRAMES = 6 };

static void run_binned(void) {
    show_graft((showing){"graft.png", FRAMES, .lamps = true});
}

static void run_unbinned(void) {
    show_graft((showing){"unbinned.png", FRAMES, .lamps = true, .unbinned = true});
}

static uint64_t close_unbinned(void) {
    return showing_agrees("unbinned.png", true);
}

static const bench_side binned = {"Graft", showing_open, run_binned, showing_is_filled, NULL};
static const bench_side unbinned = {"every light at every pixel", showing_open, run_unbinned,
                                    close_unbinned, NULL};

const bench_row bench_render_lights = {.id = "render.lights",
                                       .unit = "ms/frame",
                                       .items = 1,
                                       .threads = 1,
                                       .ours = &binned,
                                       .peer = &unbinned,
                                       .clock = showing_milliseconds,
                                       .make_set = showing_make_set,
                                       .rounds = 3};
