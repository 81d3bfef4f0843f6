// What a frame of 10,000 moving cubes costs with a driver that draws nothing. At the end each side
// draws them in earnest, and the pictures are compared.
#include "render/render_run.h"

static const showing timed = {.frames = 100, .moving = true};

static void run_ours(void) {
    show_graft(timed);
}

static uint64_t close_ours(void) {
    show_graft((showing){"graft.png", .frames = 1, .moving = true});
    return showing_is_filled();
}

static const bench_side ours = {"Graft", showing_open, run_ours, close_ours, NULL};

#ifdef BENCH_RAYLIB
static void run_raylib(void) {
    show_raylib(timed);
}

static uint64_t close_raylib(void) {
    show_raylib((showing){"raylib.png", .frames = 1, .moving = true});
    return showing_agrees("raylib.png", false);
}

static const bench_side raylib = {"raylib, DrawModel", showing_open, run_raylib, close_raylib,
                                  NULL};
#endif

const bench_row bench_render_submit = {.id = "render.submit",
                                       .unit = "ms/frame",
                                       .items = 1,
                                       .threads = 1,
                                       .ours = &ours,
#ifdef BENCH_RAYLIB
                                       .peer = &raylib,
#endif
                                       .clock = showing_milliseconds,
                                       .make_set = showing_make_set,
                                       .rounds = 7};
