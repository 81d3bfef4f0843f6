// A whole frame of 10,000 cubes under one sun, drawn by llvmpipe. Godot draws them as one MultiMesh
// and as a node each, and the quicker counts.
#include "render/render_run.h"

enum { FRAMES = 8 };

static void run_ours(void) {
    render_run_graft((render_run){"graft.png", .frames = FRAMES});
}

static const bench_side ours = {"Graft", render_run_open, run_ours, render_run_is_filled, NULL};

#ifdef BENCH_GODOT
static void run_multimesh(void) {
    render_run_godot((render_run){"multimesh.png", FRAMES, .instanced = true});
}

static uint64_t close_multimesh(void) {
    return render_run_agrees("multimesh.png", false);
}

static void run_nodes(void) {
    render_run_godot((render_run){"nodes.png", .frames = FRAMES});
}

static uint64_t close_nodes(void) {
    return render_run_agrees("nodes.png", false);
}

static const bench_side multimesh = {"Godot, MultiMesh", render_run_open, run_multimesh,
                                     close_multimesh, NULL};
static const bench_side nodes = {"Godot, nodes", render_run_open, run_nodes, close_nodes, NULL};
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
                                      .clock = render_run_milliseconds,
                                      .make_set = render_run_make_set,
                                      .rounds = 3};
