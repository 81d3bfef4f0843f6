// The profile interface. Each thread keeps a stack of open spans; a span that closes is added to
// its worker's sums, which need no lock, and handed to the trace.
#include "profile/profile.h"

#include "base/progress.h"
#include "platform/system.h"
#include "platform/threads.h"
#include "profile/trace.h"

#include <graft/array.h>
#include <graft/host.h>
#include <graft/jobs.h>
#include <graft/map.h>

#include <stdlib.h>

enum { DEEPEST = 64 };

typedef struct open_span {
    trace_span span;
    uint64_t within; // nanoseconds in the spans inside it
} open_span;

typedef struct sums {
    _Alignas(64) GFT_MAP(gft_timing) timings;
} sums;

atomic_bool profile_on;
static const char zone_kind[] = "zone";
static sums by_worker[GFT_MAX_THREADS];
static GFT_ARRAY(gft_timing) last_timings;
static uint64_t last_nanoseconds;
static uint64_t frame_began;
static bool wanted;
static OS_THREAD_LOCAL open_span *stack; // DEEPEST of them; NULL on a thread that is not measured
static OS_THREAD_LOCAL uint32_t depth;   // may pass DEEPEST: those spans count for the deepest kept

static uint64_t key_of(const char *owner, const char *name, const char *kind) {
    return gft_hash_add(gft_hash_add((uintptr_t)owner, (uintptr_t)name), (uintptr_t)kind);
}

static void add_to(sums *sum, const gft_timing *part) {
    gft_timing *total = gft_map_put(&sum->timings, key_of(part->module, part->name, part->kind));
    if (total) {
        *total =
            (gft_timing){.module = part->module,
                         .name = part->name,
                         .kind = part->kind,
                         .main_nanoseconds = total->main_nanoseconds + part->main_nanoseconds,
                         .worker_nanoseconds = total->worker_nanoseconds + part->worker_nanoseconds,
                         .calls = total->calls + part->calls};
    }
}

void profile_enter_thread(void) {
    stack = malloc(DEEPEST * sizeof *stack);
}

void profile_leave_thread(void) {
    free(stack);
    stack = NULL;
    depth = 0;
}

uint32_t profile_push(const char *owner, const char *name, const char *kind) {
    if (!stack) {
        return 0;
    }
    if (depth < DEEPEST) {
        stack[depth] = (open_span){{owner, name, kind, os_now(), 0}, 0};
    }
    return depth++;
}

void profile_pop(uint32_t down_to) {
    const uint64_t moment = os_now();
    const uint32_t worker = gft_jobs->worker();
    while (depth > down_to) {
        if (--depth >= DEEPEST) {
            continue;
        }
        trace_span *span = &stack[depth].span;
        span->ended = moment;
        if (depth) {
            stack[depth - 1].within += moment - span->began;
        }
        const uint64_t own = moment - span->began - stack[depth].within;
        if (worker != GFT_NO_WORKER) {
            add_to(&by_worker[worker], &(gft_timing){.module = span->module,
                                                     .name = span->name,
                                                     .kind = span->kind,
                                                     .main_nanoseconds = worker ? 0 : own,
                                                     .worker_nanoseconds = worker ? own : 0,
                                                     .calls = 1});
        }
        trace_add(span, worker);
    }
}

// Only within a span, since nothing else would close a zone that is left open.
static void begin_zone(const char *name) {
    if (depth) {
        profile_push(stack[depth <= DEEPEST ? depth - 1 : DEEPEST - 1].span.module,
                     gft_name_text(gft_names->intern(name)), zone_kind);
    }
}

static void end_zone(void) {
    if (depth > DEEPEST || (depth && stack[depth - 1].span.kind == zone_kind)) {
        profile_pop(depth - 1);
    }
}

static void measure(void) {
    wanted = true;
}

static gft_frame_profile last_frame(void) {
    return (gft_frame_profile){.nanoseconds = last_nanoseconds,
                               .timings = last_timings.items,
                               .count = last_timings.count};
}

void profile_begin_frame(void) {
    atomic_store_explicit(&profile_on, wanted || trace_is_open(), memory_order_relaxed);
    wanted = false;
    frame_began = os_now();
}

// Takes what was added in this frame, and leaves the entries for the next.
static void drain(sums *sum, void (*take)(const gft_timing *timing)) {
    for (uint32_t slot = 0; slot < sum->timings.capacity; slot++) {
        gft_timing *timing = &sum->timings.items[slot];
        if (gft_map_used(&sum->timings, slot) && timing->calls) {
            take(timing);
            *timing = (gft_timing){0};
        }
    }
}

static void take_from_worker(const gft_timing *timing) {
    add_to(&by_worker[0], timing);
}

static void publish(const gft_timing *timing) {
    if (gft_array_push(&last_timings, *timing)) {
        gft_array_last(&last_timings).kind = trace_short_kind(timing->kind);
    }
}

void profile_end_frame(void) {
    const uint64_t moment = os_now();
    last_nanoseconds = moment - frame_began;
    last_timings.count = 0;
    if (!profile_on) {
        return;
    }
    for (uint32_t worker = 1; worker < gft_jobs->workers(); worker++) {
        drain(&by_worker[worker], take_from_worker);
    }
    drain(&by_worker[0], publish);
    trace_frame(progress_frames() - 1, frame_began, moment);
}

bool profile_open(const char *trace_file, gft_error *error) {
    const bool ok = !trace_file || trace_open(trace_file, error);
    profile_on = trace_is_open();
    return ok;
}

bool profile_close(void) {
    profile_on = wanted = false;
    last_nanoseconds = 0;
    for (uint32_t worker = 0; worker < GFT_MAX_THREADS; worker++) {
        gft_map_free(&by_worker[worker].timings);
    }
    gft_array_free(&last_timings);
    return trace_close();
}

const gft_profile_api *gft_profile =
    &(const gft_profile_api){begin_zone, end_zone, trace_mark, measure, last_frame};
