// The work that allocators are timed on. It is inlined, so each side calls its allocator directly.
#ifndef BENCH_WORKLOADS_H
#define BENCH_WORKLOADS_H

#include <graft/hash.h>

enum {
    BURST_BLOCKS = 3000,
    BURST_SIZE = 64,
    CHURN_LIVE = 10000,
    CHURN_TURNS = 100000,
    CHURN_SMALLEST = 16,
    CHURN_LARGEST = 8192,
};

typedef void *(*allocate_fn)(size_t size);
typedef void (*release_fn)(void *block, size_t size);

// Each new block is written to, and what is read back goes into the digest.
typedef struct workload {
    uint64_t *blocks[CHURN_LIVE];
    uint32_t sizes[CHURN_LIVE];
    uint64_t turn;
    uint64_t digest;
} workload;

GFT_INLINE void burst_fill(workload *work, allocate_fn allocate) {
    for (uint32_t i = 0; i < BURST_BLOCKS; i++) {
        work->blocks[i] = allocate(BURST_SIZE);
        *work->blocks[i] = i;
    }
}

// With no `release`, the blocks are only read, for the caller to free all at once.
GFT_INLINE void burst_empty(workload *work, release_fn release) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < BURST_BLOCKS; i++) {
        sum += *work->blocks[i];
        if (release) {
            release(work->blocks[i], BURST_SIZE);
        }
    }
    work->digest += sum;
}

// Replaces blocks, chosen at random, with others of random sizes.
GFT_INLINE void churn(workload *work, allocate_fn allocate, release_fn release) {
    const uint64_t first = work->turn;
    for (uint64_t turn = first; turn < first + CHURN_TURNS; turn++) {
        const uint64_t random = gft_hash_mix(turn);
        const uint32_t at = (uint32_t)random % CHURN_LIVE;
        const uint32_t size =
            CHURN_SMALLEST + (uint32_t)(random >> 32) % (CHURN_LARGEST - CHURN_SMALLEST + 1);
        if (work->blocks[at]) {
            release(work->blocks[at], work->sizes[at]);
        }
        work->blocks[at] = allocate(size);
        work->sizes[at] = size;
        *work->blocks[at] = turn;
    }
    work->turn += CHURN_TURNS;
}

// Only the last blocks are read back: reading each as it is freed would time a cache miss that has
// nothing to do with the allocator.
GFT_INLINE void churn_end(workload *work, release_fn release) {
    for (uint32_t at = 0; at < CHURN_LIVE; at++) {
        if (work->blocks[at]) {
            work->digest = gft_hash_add(work->digest, *work->blocks[at]);
            release(work->blocks[at], work->sizes[at]);
            work->blocks[at] = NULL;
        }
    }
}

#endif
