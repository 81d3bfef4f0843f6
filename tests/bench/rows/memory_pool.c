// Allocate 3,000 blocks of 64 bytes, and free them one by one.
#include "allocators/sides.h"
#include "bench.h"

static void open_ours(void) {
    const gft_allocator_desc desc = {.kind = GFT_ALLOCATOR_POOL, .block_size = BURST_SIZE};
    open_our_work(gft_memory->create(&desc, NULL));
}

static void run_ours(void) {
    stock_burst(&our_work, true);
}

static void run_peer(void) {
    burst_fill(&peer_work, mimalloc_allocate_small);
    burst_empty(&peer_work, mimalloc_release);
}

static const bench_side ours = {
    .name = "Graft", .open = open_ours, .run = run_ours, .close = our_digest};
GFT_UNUSED static const bench_side peer = {
    .name = "mimalloc", .open = open_mimalloc_work, .run = run_peer, .close = peer_digest};

const bench_row bench_memory_pool = {.id = "memory.pool",
                                     .unit = "ns/block",
                                     .items = BURST_BLOCKS,
                                     .threads = 1,
                                     .ours = &ours,
                                     .peer = BENCH_IF_MIMALLOC(peer)};
