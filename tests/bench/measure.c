// Times a row. The sides take turns, so both meet the same noise, and each keeps its best run.
#include "bench.h"
#include "workshop.h"

#include <graft/graft.h>
#include <graft/runtime.h>

enum { MIN_ROUNDS = 20, ROW_NANOSECONDS = 1500000000 };

static gft_runtime *runtime;
static bool ended_early;

void bench_frame(void) {
    ended_early |= !gft_runtime_step(runtime);
}

static void time_run(const bench_row *row, const bench_side *side, double *best) {
    if (side->before) {
        side->before();
    }
    const uint64_t start = gft_platform->now();
    side->run();
    *best = fmin(*best, (double)(gft_platform->now() - start) / row->items);
}

static bool compare_sides(const bench_row *row, bench_result *result) {
    *result = (bench_result){INFINITY, INFINITY};
    row->ours->open();
    if (row->peer) {
        row->peer->open();
    }
    const uint64_t end = gft_platform->now() + ROW_NANOSECONDS;
    for (int round = 0; round < MIN_ROUNDS || gft_platform->now() < end; round++) {
        time_run(row, row->ours, &result->ours);
        if (row->peer) {
            time_run(row, row->peer, &result->peer);
        }
    }
    const uint64_t digest = row->ours->close();
    return !row->peer || row->peer->close() == digest;
}

bool bench_measure(const bench_row *row, bench_result *result, gft_error *error) {
    const gft_runtime_desc desc = {.size = sizeof desc,
                                   .set = row->make_set ? workshop_open(row->make_set) : BENCH_SET,
                                   .host = gft_module_entry,
                                   .log_level = GFT_LOG_WARNING,
                                   .options = {.headless = true,
                                               .no_watch = !row->make_set,
                                               .width = 320,
                                               .height = 180,
                                               .fps = row->fps,
                                               .threads = row->threads,
                                               .frames = UINT64_MAX}};
    runtime = gft_runtime_create(&desc, error);
    ended_early = false;
    const bool agreed = runtime && compare_sides(row, result);
    const bool ran = runtime && gft_runtime_destroy(runtime) && !ended_early;
    workshop_close();
    if (!ran) {
        return runtime && gft_fail(error, "the run failed");
    }
    return agreed || gft_fail(error, "Graft and %s computed different results", row->peer->name);
}

GFT_MODULE(bench, uses(memory), uses(ecs), uses(events), uses(platform), uses(types));
