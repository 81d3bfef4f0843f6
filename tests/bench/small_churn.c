// Both sides of the plain heap rows.
#include "small_churn.h"

#include "allocators/mimalloc.h"

#include <graft/hash.h>
#include <graft/memory.h>

#include <stdlib.h>

enum { SMALLEST = 16, LARGEST = 256 };

typedef struct slot {
    uint8_t *block;
    uint32_t size;
} slot;

typedef struct churn {
    slot *slots;
    uint32_t count;
    uint64_t turn;
} churn;

typedef uint8_t *(*new_fn)(size_t size);
typedef void (*delete_fn)(uint8_t *block, size_t size);

static churn ours, peers;
static gft_allocator heap;

static churn open_churn(void) {
    const uint32_t count = bench_items() / 10 + 1;
    slot *slots = calloc(count, sizeof *slots);
    GFT_ASSERT(slots);
    return (churn){slots, count, 0};
}

GFT_INLINE void run_churn(churn *work, new_fn new_block, delete_fn delete_block) {
    const churn now = *work;
    work->turn += bench_items();
    for (uint64_t turn = now.turn, end = work->turn; turn < end; turn++) {
        const uint64_t random = gft_hash_mix(turn);
        slot *at = &now.slots[(random & UINT32_MAX) * now.count >> 32];
        delete_block(at->block, at->size);
        at->size = SMALLEST + (uint32_t)((random >> 32) * (LARGEST - SMALLEST + 1) >> 32);
        at->block = new_block(at->size);
        at->block[0] = (uint8_t)turn;
    }
}

static uint64_t close_churn(const churn *work, delete_fn delete_block) {
    uint64_t digest = 0;
    for (const slot *at = work->slots; at < work->slots + work->count; at++) {
        digest = gft_hash_add(digest, gft_hash_bytes(at->block, at->size));
        delete_block(at->block, at->size);
    }
    free(work->slots);
    return digest;
}

GFT_INLINE uint8_t *our_new(size_t size) {
    return gft_new(heap, uint8_t, size);
}

static inline void our_delete(uint8_t *block, size_t size) {
    gft_delete(heap, block, size);
}

static void open_ours(void) {
    heap = gft_memory->heap();
    ours = open_churn();
}

static void run_ours(void) {
    run_churn(&ours, our_new, our_delete);
}

static uint64_t close_ours(void) {
    return close_churn(&ours, our_delete);
}

GFT_INLINE uint8_t *peer_new(size_t size) {
    return mimalloc.allocate_small_zeroed(size);
}

static inline void peer_delete(uint8_t *block, GFT_UNUSED size_t size) {
    mimalloc.release(block);
}

static void open_peer(void) {
    mimalloc_load();
    peers = open_churn();
}

static void run_peer(void) {
    run_churn(&peers, peer_new, peer_delete);
}

static uint64_t close_peer(void) {
    return close_churn(&peers, peer_delete);
}

const bench_side small_churn_by_graft = {"Graft", open_ours, run_ours, close_ours, NULL};
const bench_side small_churn_by_mimalloc = {"mimalloc", open_peer, run_peer, close_peer, NULL};
