// What the memory rows and the table of allocators share: a call to each allocator, and its work.
#ifndef BENCH_SIDES_H
#define BENCH_SIDES_H

#include "allocators/mimalloc.h"
#include "allocators/workloads.h"

#include <graft/stock.h>

extern gft_allocator measured;
extern workload our_work;
extern workload peer_work;

static inline void *our_allocate(size_t size) {
    return gft_allocate(measured, size, 0);
}

static inline void our_release(void *block, size_t size) {
    gft_memory->release(measured, block, size, 0);
}

static inline void *mimalloc_allocate(size_t size) {
    return mimalloc.allocate(size);
}

static inline void *mimalloc_allocate_small(size_t size) {
    return mimalloc.allocate_small(size);
}

static inline void mimalloc_release(void *block, GFT_UNUSED size_t size) {
    mimalloc.release(block);
}

// The ends of a bench_side.
void open_our_work(gft_allocator allocator);
void open_mimalloc_work(void);
uint64_t our_digest(void);
uint64_t peer_digest(void);

// Our quickest way to many blocks of one size. Without `one_by_one`, the caller frees them all.
void stock_burst(workload *work, bool one_by_one);
// mimalloc's quickest way to free everything: a heap that is destroyed whole.
void mimalloc_burst_and_destroy(workload *work);

#endif
