// What a frame of 50,000 moving sprites costs with a driver that draws nothing. At the end each
// side draws them with a real driver, and the pictures are compared.
#include "render/render_run.h"

static void make_set(const char *folder) {
    render_run_choose(folder, (render_run){.frames = 200, .sprites = true}, 0.5);
}

#ifdef BENCH_RAYLIB
static const bench_side raylib = {"raylib, DrawTextureV", render_run_open, render_run_time_raylib,
                                  render_run_compare_raylib, NULL};
#endif

const bench_row bench_flat_sprites = {.id = "flat.sprites",
                                      .unit = "ms/frame",
                                      .items = 1,
                                      .threads = 1,
                                      .ours = &render_run_ours,
#ifdef BENCH_RAYLIB
                                      .peer = &raylib,
#endif
                                      .clock = render_run_milliseconds,
                                      .make_set = make_set,
                                      .rounds = 7};
