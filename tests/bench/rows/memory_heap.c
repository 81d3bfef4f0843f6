// Free and allocate blocks of 16 to 8,192 bytes at random, with 10,000 alive.
#include "allocators/sides.h"
#include "bench.h"

static void open_ours(void) {
    open_our_work(gft_memory->heap());
}

static void run_ours(void) {
    churn(&our_work, our_allocate, our_release);
}

static void run_peer(void) {
    churn(&peer_work, mimalloc_allocate, mimalloc_release);
}

static uint64_t close_ours(void) {
    churn_end(&our_work, our_release);
    return our_digest();
}

static uint64_t close_peer(void) {
    churn_end(&peer_work, mimalloc_release);
    return peer_digest();
}

static const bench_side ours = {
    .name = "Graft", .open = open_ours, .run = run_ours, .close = close_ours};
GFT_UNUSED static const bench_side peer = {
    .name = "mimalloc", .open = open_mimalloc_work, .run = run_peer, .close = close_peer};

const bench_row bench_memory_heap = {.id = "memory.heap",
                                     .unit = "ns/block",
                                     .items = CHURN_TURNS,
                                     .threads = 1,
                                     .ours = &ours,
                                     .peer = BENCH_IF_MIMALLOC(peer)};
