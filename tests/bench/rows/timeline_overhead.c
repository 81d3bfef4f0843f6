// The arena's frames under `graft run`, with its history and its supervisor, against the same with
// `--no-watch`. A computer player plays, and the renderer only counts. Each side's start and end
// are taken off its time.
#include "bench.h"
#include "workshop.h"

enum { FRAMES = 3600 };

static double cost;

static void make_set(GFT_UNUSED const char *folder) {
    workshop_shell("echo '{\"modules\": [\"memory\", \"ecs\"]}' >graft.json && "
                   "cp '" BENCH_FIXTURES "/player-1/player.so' . && "
                   "echo '{\"extends\": \"arena\", \"remove\": [\"window\", \"renderer\"],"
                   " \"modules\": [\"counter\", \"player\"], \"settings\": {\"player\":"
                   " {\"game\": \"arena\"}}}' >counted_arena.json");
}

static double time_run(int frames, const char *options) {
    const uint64_t began = gft_platform->now();
    workshop_shell("rm -rf data; XDG_DATA_HOME=\"$PWD/data\" '" BENCH_LAUNCHER
                   "' run counted_arena.json --headless "
                   "--quiet --threads 1 --frames %d %s",
                   frames, options);
    return (double)(gft_platform->now() - began);
}

static void time_frames(const char *options) {
    cost = (time_run(1 + FRAMES, options) - time_run(1, options)) / FRAMES;
}

static double last_cost(void) {
    return cost;
}

static uint64_t digest_world(const char *options) {
    gft_error all;
    gft_fail(&all, "--dump dump %s", options);
    time_run(FRAMES, all.message);
    gft_file dump;
    GFT_ASSERT(
        gft_platform->read_file(workshop_path("dump").text, (gft_allocator){0}, &dump, NULL));
    const uint64_t digest = gft_hash_bytes(dump.data, dump.size);
    gft_file_free(&dump);
    return digest;
}

static void open_side(void) {
}

static void run_ours(void) {
    time_frames("");
}

static void run_peer(void) {
    time_frames("--no-watch");
}

static uint64_t close_ours(void) {
    return digest_world("");
}

static uint64_t close_peer(void) {
    return digest_world("--no-watch");
}

static const bench_side ours = {"graft run", open_side, run_ours, close_ours, NULL};
static const bench_side peer = {"--no-watch", open_side, run_peer, close_peer, NULL};

const bench_row bench_timeline_overhead = {.id = "timeline.overhead",
                                           .unit = "ns/frame",
                                           .items = FRAMES,
                                           .threads = 1,
                                           .ours = &ours,
                                           .peer = &peer,
                                           .make_set = make_set,
                                           .rounds = 5,
                                           .clock = last_cost};
