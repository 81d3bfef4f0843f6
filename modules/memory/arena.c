// The arena: small blocks are cut from a region and freed together. Large ones have a chunk each,
// so that an array growing in an arena does not leave all its former copies behind.
#include "allocator.h"

enum { LARGEST_SMALL_BLOCK = 16 << 10 };

static void *allocate(memory_allocator *arena, size_t size, size_t alignment) {
    void *block = size > LARGEST_SMALL_BLOCK
                      ? memory_chunks_allocate(&arena->large, size, alignment)
                      : memory_region_take(&arena->region, size + MEMORY_RED_ZONE, alignment);
    arena->live += block ? size : 0;
    return block;
}

static void release(memory_allocator *arena, void *block, size_t size, size_t alignment) {
    (void)alignment;
    if (size > LARGEST_SMALL_BLOCK) {
        memory_chunks_release(&arena->large, block);
    }
    arena->live -= size;
}

static void reset(memory_allocator *arena) {
    memory_chunks_clear(&arena->large);
    memory_region_rewind(&arena->region);
    arena->live = 0;
}

const memory_kind memory_arena_kind = {
    .allocate = allocate,
    .release = release,
    .reset = reset,
    .usage = memory_plain_usage,
};
