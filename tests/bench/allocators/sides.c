// The state of the memory benchmarks.
#include "allocators/sides.h"

gft_allocator measured;
workload our_work;
workload peer_work;
static mimalloc_heap *burst_heap;

void open_our_work(gft_allocator allocator) {
    measured = allocator;
    memset(&our_work, 0, sizeof our_work);
}

void open_mimalloc_work(void) {
    mimalloc_load();
    memset(&peer_work, 0, sizeof peer_work);
}

uint64_t our_digest(void) {
    return our_work.digest;
}

uint64_t peer_digest(void) {
    return peer_work.digest;
}

// The same work as burst_fill and burst_empty.
void stock_burst(workload *work, bool one_by_one) {
    gft_stock stock = {.allocator = measured, .size = BURST_SIZE};
    for (uint32_t i = 0; i < BURST_BLOCKS; i++) {
        work->blocks[i] = gft_stock_take(&stock);
        *work->blocks[i] = i;
    }
    if (one_by_one) {
        uint64_t sum = 0;
        for (uint32_t i = 0; i < BURST_BLOCKS; i++) {
            sum += *work->blocks[i];
            gft_stock_give(&stock, work->blocks[i]);
        }
        work->digest += sum;
    } else {
        burst_empty(work, NULL);
    }
    gft_stock_empty(&stock);
}

static void *from_burst_heap(size_t size) {
    return mimalloc.heap_allocate_small(burst_heap, size);
}

void mimalloc_burst_and_destroy(workload *work) {
    burst_heap = mimalloc.heap_new();
    burst_fill(work, from_burst_heap);
    burst_empty(work, NULL);
    mimalloc.heap_destroy(burst_heap);
}
