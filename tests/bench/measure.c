// Times a row. The sides take turns, so both meet the same noise, and each keeps its best run.
#include "bench.h"
#include "workshop.h"

#include <graft/graft.h>
#include <graft/http.h>
#include <graft/runtime.h>

#include <malloc.h>
#include <stdlib.h>

enum { MIN_ROUNDS = 20, ROW_NANOSECONDS = 1500000000 };
enum { LARGE_ROW = 500000, MIN_LARGE_ROUNDS = 3 };

static gft_runtime *runtime;
static bool ended_early;
static uint32_t items;
static const bench_side *side_in_hand;

uint32_t bench_items(void) {
    return items;
}

const bench_side *bench_side_in_hand(void) {
    return side_in_hand;
}

static const bench_side *take_in_hand(const bench_side *side) {
    side_in_hand = side;
    return side;
}

void bench_frame(void) {
    ended_early |= !gft_runtime_step(runtime);
}

static void time_run(const bench_row *row, const bench_side *side, double *best) {
    take_in_hand(side);
    if (side->before) {
        side->before();
    }
    const uint64_t start = gft_platform->now();
    side->run();
    const double cost = (double)(gft_platform->now() - start) / row->items;
    *best = fmin(*best, row->clock ? row->clock() : cost);
}

// With what the C library has freed but kept given back first, which only the peers gain by.
static double resident_bytes(void) {
    malloc_trim(0);
    char text[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    GFT_ASSERT(file && fgets(text, sizeof text, file) && fclose(file) == 0);
    return strtod(text + strcspn(text, " "), NULL) * (double)gft_platform->page_size();
}

static void forget_peak(void) {
    FILE *file = fopen("/proc/self/clear_refs", "w");
    GFT_ASSERT(file && fputs("5", file) >= 0 && fclose(file) == 0);
}

static double peak_bytes(void) {
    char text[4096] = "";
    FILE *file = fopen("/proc/self/status", "r");
    GFT_ASSERT(file && fread(text, 1, sizeof text - 1, file) && fclose(file) == 0);
    const char *line = strstr(text, "VmHWM:");
    GFT_ASSERT(line);
    return strtod(line + strlen("VmHWM:"), NULL) * 1024;
}

// Returns how many times it has timed each.
static int measure_sides(const bench_row *row, const bench_side *const *sides, int count,
                         double *best) {
    for (int i = 0; row->weighed && i < count; i++) {
        const double before = resident_bytes();
        if (row->at_peak) {
            forget_peak();
        }
        take_in_hand(sides[i])->run();
        best[i] = ((row->at_peak ? peak_bytes() : resident_bytes()) - before) / row->items;
    }
    const uint64_t end = gft_platform->now() + ROW_NANOSECONDS;
    const int usual = row->scalable && row->items > LARGE_ROW ? MIN_LARGE_ROUNDS : MIN_ROUNDS;
    const int rounds = row->rounds ? row->rounds : usual;
    int round = 0;
    for (; !row->weighed && (round < rounds || gft_platform->now() < end); round++) {
        for (int i = 0; i < count; i++) {
            time_run(row, sides[i], &best[i]);
        }
    }
    return round;
}

// Returns a peer whose result differs from ours, or NULL.
static const bench_side *compare_sides(const bench_row *row, bench_result *result) {
    const bench_side *const named[] = {row->ours, row->peer, row->rival, row->aside};
    const bench_side *sides[GFT_COUNT(named)];
    double best[GFT_COUNT(named)];
    int count = 0;
    items = row->items;
    for (size_t i = 0; i < GFT_COUNT(named); i++) {
        if (named[i]) {
            take_in_hand(named[i])->open();
            sides[count] = named[i];
            best[count++] = INFINITY;
        }
    }
    // The aside runs afterwards, so that it does not crowd the others out of the cache.
    const int rounds = measure_sides(row, sides, row->aside ? count - 1 : count, best);
    for (int round = 0; row->aside && round < rounds; round++) {
        time_run(row, row->aside, &best[count - 1]);
    }
    *result = (bench_result){.ours = row->figure ? row->figure() : best[0], .peer = INFINITY};
    for (int i = 1; i < count; i++) {
        if (sides[i] == row->aside) {
            result->aside = best[i];
        } else if (best[i] < result->peer) {
            result->peer = best[i];
            result->against = sides[i];
        }
    }
    const uint64_t digest = take_in_hand(row->ours)->close();
    const bench_side *differing = NULL;
    for (int i = 1; i < count; i++) {
        differing = take_in_hand(sides[i])->close() == digest ? differing : sides[i];
    }
    return differing;
}

bool bench_measure(const bench_row *row, bench_result *result, gft_error *error) {
    const gft_runtime_desc desc = {.struct_size = sizeof desc,
                                   .set = row->make_set ? workshop_open(row->make_set)
                                          : row->set    ? row->set
                                                        : BENCH_SET,
                                   .host = gft_module_entry,
                                   .replay_file = row->replay,
                                   .timeline = row->replay != NULL,
                                   .log_level = GFT_LOG_WARNING,
                                   .options = {.headless = true,
                                               .no_watch = !row->make_set,
                                               .development = row->development,
                                               .width = row->width ? row->width : 320,
                                               .height = row->height ? row->height : 180,
                                               .fps = row->fps,
                                               .threads = row->threads,
                                               .frames = UINT64_MAX}};
    runtime = gft_runtime_create(&desc, error);
    ended_early = false;
    const bench_side *differing = runtime ? compare_sides(row, result) : NULL;
    const bool ran = runtime && gft_runtime_destroy(runtime) && !ended_early;
    workshop_close();
    if (!ran) {
        return runtime && gft_fail(error, "the run failed");
    }
    return !differing ||
           gft_fail(error, "Graft and %s computed different results", differing->name);
}

GFT_MODULE(bench, uses(memory), uses(ecs), optional(scene), optional(resource), optional(images),
           optional(models), optional(spatial), optional(collision), optional(animation),
           optional(inspect), optional(input), optional(renderer), uses(frame), optional(http),
           uses(events), uses(platform), uses(timeline), uses(capture), uses(types));
