// A whole frame of 10,000 cubes under one sun, drawn by llvmpipe. Godot draws them as one MultiMesh
// and as a node each, and the quicker counts.
#include "render/render_run.h"

enum { FRAMES = 8 };

static void run_ours(void) {
    show_graft((showing){"graft.png", .frames = FRAMES});
}

static const bench_side ours = {"Graft", showing_open, run_ours, showing_is_filled, NULL};

#ifdef BENCH_GODOT
static void run_multimesh(void) {
    show_godot((showing){"multimesh.png", FRAMES, .instanced = true});
}

static uint64_t close_multimesh(void) {
    return showing_agrees("multimesh.png", false);
}

static void run_nodes(void) {
    show_godot((showing){"nodes.png", .frames = FRAMES});
}

static uint64_t close_nodes(void) {
    return showing_agrees("nodes.png", false);
}

static const bench_side multimesh = {"Godot, MultiMesh", showing_open, run_multimesh,
                                     close_multimesh, NULL};
static const bench_side nodes = {"Godot, nodes", showing_open, run_nodes, close_nodes, NULL};
#endif

const bench_row bench_render_frame = {.id = "render.frame",
                                      .unit = "ms/frame",
                                      .items = 1,
                                      .threads = 1,
                                      .ours = &ours,
#ifdef BENCH_GODOT
                                      .peer = &multimesh,
                                      .rival = &nodes,
#endif
                                      .clock = showing_milliseconds,
                                      .make_set = showing_make_set,
                                      .rounds = 3};
