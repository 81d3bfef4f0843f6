// The state of the memory benchmarks.
#include "allocators/sides.h"

gft_allocator measured;
workload our_work;
workload peer_work;
static gft_stock stock;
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

static void *from_stock(GFT_UNUSED size_t size) {
    return gft_stock_take(&stock);
}

static void to_stock(void *block, GFT_UNUSED size_t size) {
    gft_stock_give(&stock, block);
}

void stock_burst(workload *work, bool one_by_one) {
    stock = (gft_stock){.allocator = measured, .size = BURST_SIZE};
    burst_fill(work, from_stock);
    if (one_by_one) {
        burst_empty(work, to_stock);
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
