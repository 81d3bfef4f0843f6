// The arena: small blocks are cut from a region and freed together. Large ones have a chunk each,
// so that an array growing in an arena does not leave all its former copies behind.
#include "kinds.h"

// Scratch arenas are used again and again, so all but huge blocks come from the kept region.
enum { MAX_KEPT_SCRATCH = 4 << 20 };

static bool is_large(const memory_allocator *arena, size_t size) {
    return size >
           (arena->role == MEMORY_SCRATCH ? MAX_KEPT_SCRATCH / 4 : MEMORY_LARGEST_ARENA_PIECE);
}

static void *allocate(memory_allocator *arena, GFT_UNUSED memory_thread_cache *thread, size_t size,
                      size_t alignment) {
    return is_large(arena, size)
               ? memory_chunks_allocate(&arena->account, &arena->large, size, alignment)
               : memory_region_take(&arena->account, &arena->region,
                                    memory_round_up(size, MEMORY_ALIGNMENT), alignment);
}

static void release(memory_allocator *arena, GFT_UNUSED memory_thread_cache *thread, void *block,
                    size_t size, GFT_UNUSED size_t alignment) {
    if (is_large(arena, size)) {
        memory_chunks_release(&arena->large, block);
    }
}

static void reset(memory_allocator *arena, bool keep) {
    memory_chunks_clear(&arena->large);
    if (keep && (arena->role != MEMORY_SCRATCH || arena->region.committed <= MAX_KEPT_SCRATCH)) {
        memory_region_rewind(&arena->region);
    } else {
        memory_region_clear(&arena->region);
    }
}

static void trim(memory_allocator *arena) {
    if (memory_tally_live(&arena->tally) == 0) {
        reset(arena, false);
    }
}

const memory_kind memory_arena_kind = {
    .name = "arena",
    .path = MEMORY_PATH_ARENA,
    .allocate = allocate,
    .reset = reset,
    .release = release,
    .trim = trim,
};
