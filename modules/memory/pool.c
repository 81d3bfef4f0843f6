// The pool: blocks of one size, from one free list.
#include "allocator.h"

static void *allocate(memory_allocator *pool, size_t size, size_t alignment) {
    // The red zone is rounded up so that it does not change which alignments the pool can serve.
    const size_t stride = memory_round_up(pool->block_size, MEMORY_ALIGNMENT) +
                          memory_round_up(MEMORY_RED_ZONE, MEMORY_CACHE_LINE);
    if (size > pool->block_size || alignment > MEMORY_CACHE_LINE || (stride & (alignment - 1))) {
        return NULL;
    }
    void *block = memory_free_list_take(&pool->freed, &pool->region, stride);
    pool->live += block ? size : 0;
    return block;
}

static void release(memory_allocator *pool, void *block, size_t size, size_t alignment) {
    (void)alignment;
    memory_free_list_push(&pool->freed, block);
    pool->live -= size;
}

static bool resize_in_place(memory_allocator *pool, size_t old_size, size_t size) {
    if (size > pool->block_size) {
        return false;
    }
    pool->live += size - old_size;
    return true;
}

static void reset(memory_allocator *pool) {
    memory_region_rewind(&pool->region);
    pool->freed.next = NULL;
    pool->live = 0;
}

const memory_kind memory_pool_kind = {
    .allocate = allocate,
    .release = release,
    .resize_in_place = resize_in_place,
    .reset = reset,
    .usage = memory_plain_usage,
};
