// What a frame of 50,000 moving sprites costs with a driver that draws nothing. At the end each
// side draws them with a real driver, and the pictures are compared.
#include "render/render_run.h"

static const render_run timed = {.frames = 200, .sprites = true};

static void run_ours(void) {
    render_run_graft(timed);
}

static uint64_t close_ours(void) {
    render_run_graft((render_run){"graft.png", .frames = 1, .sprites = true});
    return render_run_is_filled();
}

static const bench_side ours = {"Graft", render_run_open, run_ours, close_ours, NULL};

#ifdef BENCH_RAYLIB
static void run_raylib(void) {
    render_run_raylib(timed);
}

static uint64_t close_raylib(void) {
    render_run_raylib((render_run){"raylib.png", .frames = 1, .sprites = true});
    return render_run_agrees("raylib.png", false);
}

static const bench_side raylib = {"raylib, DrawTextureV", render_run_open, run_raylib, close_raylib,
                                  NULL};
#endif

const bench_row bench_flat_sprites = {.id = "flat.sprites",
                                      .unit = "ms/frame",
                                      .items = 1,
                                      .threads = 1,
                                      .ours = &ours,
#ifdef BENCH_RAYLIB
                                      .peer = &raylib,
#endif
                                      .clock = render_run_milliseconds,
                                      .make_set = render_run_make_set,
                                      .rounds = 7};
