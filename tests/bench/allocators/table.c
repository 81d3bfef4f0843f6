// graft-bench-allocators: every allocator's cost beside glibc's, mimalloc's and jemalloc's, and the
// memory that each holds after churn.
#include "allocators/sides.h"

#include <graft/graft.h>
#include <graft/runtime.h>

#include <math.h>
#include <stdlib.h>

#ifdef BENCH_JEMALLOC
#include <jemalloc/jemalloc.h>
#endif

enum { ROUNDS = 15, BURSTS_A_ROUND = 30, HELD_ROUNDS = 10, IDLE_FRAMES = 600 };

typedef struct entrant {
    const char *name;
    void (*burst)(workload *work);
    void (*churn)(workload *work); // NULL for those that cannot free blocks of any size
    release_fn release;
    gft_allocator_desc desc; // for ours
} entrant;

typedef struct standing {
    workload bursts;
    workload churned;
    gft_allocator allocator;
    double burst_cost;
    double churn_cost;
    double live; // MiB, as are the next two
    double held;
    double held_empty;
} standing;

static gft_runtime *runtime;

#define BOTH_WORKLOADS(name, allocate, release) \
    static void name##_burst(workload *work) { \
        burst_fill(work, allocate); \
        burst_empty(work, release); \
    } \
    static void name##_churn(workload *work) { \
        churn(work, allocate, release); \
    }

static void glibc_release(void *block, GFT_UNUSED size_t size) {
    free(block);
}

BOTH_WORKLOADS(our, our_allocate, our_release)
BOTH_WORKLOADS(glibc, malloc, glibc_release)
#ifdef BENCH_HAS_MIMALLOC
BOTH_WORKLOADS(mimalloc, mimalloc_allocate, mimalloc_release)
#endif
#ifdef BENCH_JEMALLOC
static void *jemalloc_allocate(size_t size) {
    return mallocx(size, 0);
}

static void jemalloc_release(void *block, size_t size) {
    sdallocx(block, size, 0);
}

BOTH_WORKLOADS(jemalloc, jemalloc_allocate, jemalloc_release)
#endif

static void batch_burst(workload *work) {
    static void *blocks[BURST_BLOCKS];
    GFT_ASSERT(gft_memory->allocate_batch(measured, BURST_SIZE, 0, blocks, BURST_BLOCKS, GFT_SITE));
    for (uint32_t i = 0; i < BURST_BLOCKS; i++) {
        work->blocks[i] = blocks[i];
        *work->blocks[i] = i;
    }
    burst_empty(work, our_release);
}

static void frame_burst(workload *work) {
    burst_fill(work, our_allocate);
    burst_empty(work, NULL);
    gft_runtime_step(runtime);
}

static void frame_stock_burst(workload *work) {
    stock_burst(work, false);
    gft_runtime_step(runtime);
}

static void pool_stock_burst(workload *work) {
    stock_burst(work, true);
}

static void arena_burst(workload *work) {
    burst_fill(work, our_allocate);
    burst_empty(work, NULL);
    gft_memory->reset(measured);
}

static void scratch_burst(workload *work) {
    measured = gft_memory->open_scratch();
    burst_fill(work, our_allocate);
    burst_empty(work, NULL);
    gft_memory->close_scratch(measured);
}

#define OURS(of_kind, size) .desc = {.name = "measured", .kind = (of_kind), .block_size = (size)}

static const entrant entrants[] = {
    {"frame", frame_burst, OURS(GFT_ALLOCATOR_FRAME, 0)},
    {"frame, from a stock", frame_stock_burst, OURS(GFT_ALLOCATOR_FRAME, 0)},
    {"arena", arena_burst, OURS(GFT_ALLOCATOR_ARENA, 0)},
    {.name = "scratch", .burst = scratch_burst},
    {"pool", our_burst, OURS(GFT_ALLOCATOR_POOL, BURST_SIZE)},
    {"pool, from a stock", pool_stock_burst, OURS(GFT_ALLOCATOR_POOL, BURST_SIZE)},
    {"slab", our_burst, OURS(GFT_ALLOCATOR_SLAB, BURST_SIZE)},
    {"buddy", our_burst, our_churn, our_release, OURS(GFT_ALLOCATOR_BUDDY, 0)},
    {"buddy, by the batch", batch_burst, OURS(GFT_ALLOCATOR_BUDDY, 0)},
    {"heap", our_burst, our_churn, our_release, OURS(GFT_ALLOCATOR_HEAP, 0)},
    {"pages", our_burst, OURS(GFT_ALLOCATOR_PAGES, 0)},
    {"glibc", glibc_burst, glibc_churn, .release = glibc_release},
#ifdef BENCH_HAS_MIMALLOC
    {"mimalloc", mimalloc_burst, mimalloc_churn, .release = mimalloc_release},
    {.name = "mimalloc, whole heap", .burst = mimalloc_burst_and_destroy},
#endif
#ifdef BENCH_JEMALLOC
    {"jemalloc", jemalloc_burst, jemalloc_churn, .release = jemalloc_release},
#endif
};

static standing standings[GFT_COUNT(entrants)];

static double resident_mebibytes(void) {
    char text[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    GFT_ASSERT(file && fgets(text, sizeof text, file) && fclose(file) == 0);
    return strtod(text + strcspn(text, " "), NULL) * (double)gft_platform->page_size() / (1 << 20);
}

// Every byte is written, so that what is resident is what a program would really hold.
static void measure_held(const entrant *who, standing *result) {
    workload *work = &result->churned;
    memset(work, 0, sizeof *work);
    const double before = resident_mebibytes();
    for (int round = 0; round < HELD_ROUNDS; round++) {
        who->churn(work);
        result->live = 0;
        for (uint32_t at = 0; at < CHURN_LIVE; at++) {
            if (work->blocks[at]) {
                memset(work->blocks[at], 1, work->sizes[at]);
                result->live += (double)work->sizes[at] / (1 << 20);
            }
        }
    }
    result->held = resident_mebibytes() - before;
    churn_end(work, who->release);
    for (int frame = 0; frame < IDLE_FRAMES; frame++) {
        gft_runtime_step(runtime);
    }
    result->held_empty = resident_mebibytes() - before;
}

static void time_once(void (*run)(workload *work), workload *work, uint32_t items, double *best) {
    const uint64_t start = gft_platform->now();
    run(work);
    const double cost = (double)(gft_platform->now() - start) / items;
    *best = *best > 0 ? fmin(*best, cost) : cost;
}

// The entrants take turns, so all meet the same noise.
static void measure(void) {
    for (size_t i = 0; i < GFT_COUNT(entrants); i++) {
        if (entrants[i].desc.name) {
            measured = standings[i].allocator = gft_memory->create(&entrants[i].desc, NULL);
        }
        if (entrants[i].churn) {
            measure_held(&entrants[i], &standings[i]);
        }
    }
    for (size_t turn = 0; turn < ROUNDS * GFT_COUNT(entrants); turn++) {
        const entrant *who = &entrants[turn % GFT_COUNT(entrants)];
        standing *result = &standings[turn % GFT_COUNT(entrants)];
        measured = result->allocator;
        const int bursts = who->desc.kind == GFT_ALLOCATOR_PAGES ? 1 : BURSTS_A_ROUND;
        for (int i = 0; i < bursts; i++) {
            result->bursts.digest = 0;
            time_once(who->burst, &result->bursts, BURST_BLOCKS, &result->burst_cost);
            GFT_ASSERT(result->bursts.digest == (uint64_t)BURST_BLOCKS * (BURST_BLOCKS - 1) / 2);
        }
        if (who->churn) {
            time_once(who->churn, &result->churned, CHURN_TURNS, &result->churn_cost);
        }
    }
    for (size_t i = 0; i < GFT_COUNT(entrants); i++) {
        measured = standings[i].allocator;
        if (entrants[i].churn) {
            churn_end(&standings[i].churned, entrants[i].release);
        }
    }
}

static void print(void) {
    printf("burst: 3,000 blocks of 64 B, then all freed. churn: 16 to 8,192 B, 10,000 alive.\n"
           "held: resident after churn. emptied: resident once those are freed too.\n\n"
           "%-21s %9s %9s %9s %9s %11s\n",
           "", "burst ns", "churn ns", "live MiB", "held MiB", "emptied MiB");
    uint64_t digest = 0;
    for (size_t i = 0; i < GFT_COUNT(entrants); i++) {
        const standing *result = &standings[i];
        printf("%-21s %9.2f", entrants[i].name, result->burst_cost);
        if (entrants[i].churn) {
            GFT_ASSERT(!digest || digest == result->churned.digest);
            digest = result->churned.digest;
            printf(" %9.1f %9.1f %9.1f %11.1f", result->churn_cost, result->live, result->held,
                   result->held_empty);
        }
        printf("\n");
    }
}

int main(void) {
    const gft_runtime_desc desc = {
        .struct_size = sizeof desc,
        .set = BENCH_SET,
        .host = gft_module_entry,
        .log_level = GFT_LOG_WARNING,
        .options = {.headless = true, .no_watch = true, .threads = 1, .frames = UINT64_MAX}};
    gft_error error;
    runtime = gft_runtime_create(&desc, &error);
    if (!runtime) {
        (void)fprintf(stderr, "graft-bench-allocators: %s\n", error.message);
        return EXIT_FAILURE;
    }
#ifdef BENCH_HAS_MIMALLOC
    mimalloc_load();
#endif
    measure();
    print();
    return gft_runtime_destroy(runtime) ? EXIT_SUCCESS : EXIT_FAILURE;
}

GFT_MODULE(bench, uses(memory), uses(platform));
