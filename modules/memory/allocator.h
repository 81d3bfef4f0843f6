// What an allocator is made of, and what each kind of allocator has to provide.
#ifndef MEMORY_ALLOCATOR_H
#define MEMORY_ALLOCATOR_H

#include "free_list.h"

#include <graft/host.h>
#include <graft/memory.h>
#include <graft/platform.h>

typedef _Atomic uint32_t memory_generation;
GFT_LEAF(memory_generation, GFT_KIND_UINT, NULL);

GFT_STRUCT(memory_frame_half, (memory_region, region), (size_t, live));

// One worker's part of a frame allocator.
GFT_STRUCT(memory_lane,
    (memory_frame_half, current),
    (memory_frame_half, previous),
    (fixed(uint8_t, MEMORY_CACHE_LINE), gap)); // keeps the next worker off this one's cache lines

GFT_STRUCT(memory_allocator,
    (memory_generation, generation), // odd while it exists
    (uint32_t, next_free),           // the index, plus one, of the next unused slot
    (gft_allocator_kind, kind),
    (gft_name, name),
    (gft_module, owner),
    (foreign(gft_lock), lock),
    (size_t, live),
    (memory_region, region),              // where small blocks come from
    (memory_chunks, large),               // blocks that have a chunk each
    (size_t, block_size),                 // of a pool
    (memory_free_list, freed),            // of a pool
    (pointer(memory_free_list), classes), // of a heap
    (pointer(memory_lane), lanes),        // of a frame allocator
    (uint32_t, lane_count));

// Sizes and alignments have been checked, and the caller poisons and unpoisons the blocks.
typedef struct memory_kind {
    // Optional: makes what the kind needs beyond a zeroed allocator. `close` follows a failure too.
    bool (*open)(memory_allocator *allocator);
    void (*close)(memory_allocator *allocator);
    void *(*allocate)(memory_allocator *allocator, size_t size, size_t alignment);
    // NULL if blocks are not taken back one by one.
    void (*release)(memory_allocator *allocator, void *block, size_t size, size_t alignment);
    // Optional: makes a block count as one of another size, if it can stay where it is.
    bool (*resize_in_place)(memory_allocator *allocator, size_t old_size, size_t size);
    void (*reset)(memory_allocator *allocator);
    gft_allocator_usage (*usage)(const memory_allocator *allocator);
} memory_kind;

extern const memory_kind memory_heap_kind;
extern const memory_kind memory_pool_kind;
extern const memory_kind memory_arena_kind;
extern const memory_kind memory_frame_kind;

// Frees what a frame allocator handed out in the frame before this one.
void memory_frame_turn(memory_allocator *frame);

static inline gft_allocator_usage memory_plain_usage(const memory_allocator *allocator) {
    return (gft_allocator_usage){allocator->live,
                                 allocator->region.chunks.committed + allocator->large.committed};
}

#endif
