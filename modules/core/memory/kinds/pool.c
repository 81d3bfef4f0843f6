// The pool: blocks of one size, from one free list. Blocks that come back by the batch are kept in
// magazines, in which one free block holds the addresses of several more: following a list block by
// block waits for memory at each step.
#include "../base/free_list.h"
#include "kinds.h"

enum { MAX_MAGAZINE = 16 };

// How many blocks a magazine has, including the one that holds the others' addresses. The holder's
// first word is the list's link.
static size_t magazine_size(const memory_allocator *pool) {
    const size_t words = pool->stride / sizeof(void *);
    return words < MAX_MAGAZINE ? words : MAX_MAGAZINE;
}

void memory_pool_release_run(memory_allocator *pool, void *const *blocks, size_t count) {
    const size_t size = magazine_size(pool);
    for (; count >= size; count -= size, blocks += size) {
        void **holder = blocks[0];
        for (size_t i = 1; i < size; i++) {
            holder[i] = blocks[i];
        }
        memory_free_list_push(&pool->magazines, holder);
    }
    while (count > 0) {
        memory_free_list_push(&pool->freed, blocks[--count]);
    }
}

static size_t take_magazines(memory_allocator *pool, void **blocks, size_t count) {
    const size_t size = magazine_size(pool);
    size_t taken = 0;
    for (; pool->magazines.next && taken + size <= count; taken += size) {
        void **holder = memory_free_list_pop(&pool->magazines);
        blocks[taken] = holder;
        for (size_t i = 1; i < size; i++) {
            blocks[taken + i] = holder[i];
        }
    }
    return taken;
}

bool memory_fix_stride(memory_allocator *allocator, size_t largest, gft_error *error) {
    const size_t wanted = allocator->alignment;
    if (allocator->block_size == 0 || allocator->block_size > largest) {
        return gft_fail(error, "its block_size is %zu, and must be from 1 to %zu",
                        allocator->block_size, largest);
    }
    if (wanted > largest || (wanted & (wanted - 1)) != 0) {
        return gft_fail(error, "its alignment is %zu, and must be a power of two up to %zu", wanted,
                        largest);
    }
    // Blocks are aligned as well as their size allows, up to a cache line.
    const size_t bits =
        memory_round_up(allocator->block_size, MEMORY_ALIGNMENT) | MEMORY_CACHE_LINE;
    allocator->alignment = wanted > (bits & -bits) ? wanted : bits & -bits;
    allocator->stride =
        memory_round_up(allocator->block_size + memory->guard, allocator->alignment);
    return true;
}

bool memory_fits_block(memory_allocator *allocator, GFT_UNUSED void *block,
                       GFT_UNUSED size_t old_size, size_t size) {
    return size <= allocator->block_size + memory->guard;
}

static bool open_pool(memory_allocator *pool, gft_error *error) {
    return memory_fix_stride(pool, MEMORY_MAX_SIZE, error);
}

static void *allocate(memory_allocator *pool, GFT_UNUSED memory_thread_cache *thread, size_t size,
                      size_t alignment) {
    if (!memory_fits_block(pool, NULL, 0, size) || alignment > pool->alignment) {
        return NULL;
    }
    void *magazine[MAX_MAGAZINE];
    for (size_t i = pool->freed.next ? 0 : take_magazines(pool, magazine, magazine_size(pool));
         i > 0; i--) {
        memory_free_list_push(&pool->freed, magazine[i - 1]);
    }
    return pool->freed.next
               ? memory_free_list_pop(&pool->freed)
               : memory_region_take(&pool->account, &pool->region, pool->stride, pool->alignment);
}

static size_t allocate_run(memory_allocator *pool, GFT_UNUSED memory_thread_cache *thread,
                           size_t size, size_t alignment, void **blocks, size_t count) {
    if (!memory_fits_block(pool, NULL, 0, size) || alignment > pool->alignment) {
        return 0;
    }
    memory_free_list freed = pool->freed;
    size_t taken = take_magazines(pool, blocks, count);
    while (taken < count && freed.next) {
        blocks[taken++] = memory_free_list_pop(&freed);
    }
    pool->freed = freed;
    return taken || pool->magazines.next
               ? taken
               : memory_region_cut_run(&pool->region, pool->stride, blocks, count);
}

static void release(memory_allocator *pool, GFT_UNUSED memory_thread_cache *thread, void *block,
                    GFT_UNUSED size_t size, GFT_UNUSED size_t alignment) {
    memory_free_list_push(&pool->freed, block);
}

static void reset(memory_allocator *pool, bool keep) {
    (keep ? memory_region_rewind : memory_region_clear)(&pool->region);
    pool->freed.next = pool->magazines.next = NULL;
}

static void trim(memory_allocator *pool) {
    if (memory_tally_live(&pool->tally) == 0) {
        reset(pool, false);
    }
}

const memory_kind memory_pool_kind = {
    .name = "pool",
    .path = MEMORY_PATH_POOL,
    .allocate = allocate,
    .reset = reset,
    .open = open_pool,
    .release = release,
    .allocate_run = allocate_run,
    .resize_in_place = memory_fits_block,
    .trim = trim,
};
