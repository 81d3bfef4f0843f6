// Allocate 3,000 blocks of 64 bytes, and release them all at once.
#include "allocators/sides.h"
#include "bench.h"

static void open_ours(void) {
    open_our_work(gft_memory->frame());
}

static void run_ours(void) {
    stock_burst(&our_work, false);
    bench_frame();
}

static void run_peer(void) {
    mimalloc_burst_and_destroy(&peer_work);
}

static const bench_side ours = {
    .name = "Graft", .open = open_ours, .run = run_ours, .close = our_digest};
GFT_UNUSED static const bench_side peer = {
    .name = "mimalloc", .open = open_mimalloc_work, .run = run_peer, .close = peer_digest};

const bench_row bench_memory_frame = {.id = "memory.frame",
                                      .unit = "ns/block",
                                      .items = BURST_BLOCKS,
                                      .threads = 1,
                                      .ours = &ours,
                                      .peer = BENCH_IF_MIMALLOC(peer)};
