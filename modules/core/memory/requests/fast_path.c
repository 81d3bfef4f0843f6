// The fast path, for ordinary requests: a small block of the default alignment that is already
// cached, while no sanitizer or site tracking is on. It takes no lock, and reaches anything slower
// only by a tail call.
#include "requests.h"

#include <graft/main_thread.h>

static inline void *pop(memory_free_list *list) {
    memory_free_list *block = list->next;
    list->next = block->next;
    return block;
}

static inline void push(memory_free_list *list, void *block) {
    *(memory_free_list *)block = *list;
    list->next = block;
}

GFT_NOINLINE static void *flush_and_return(memory_allocator *allocator, memory_tally *tally,
                                           void *block) {
    memory_flush_tally(&allocator->account, tally);
    return block;
}

static inline void *hand_out(memory_allocator *allocator, memory_tally *tally, void *block,
                             size_t size) {
    memory_count_allocation(tally, size);
    return memory_needs_flush(tally) ? flush_and_return(allocator, tally, block) : block;
}

static inline void take_back(memory_allocator *allocator, memory_tally *tally, size_t size) {
    memory_count_release(tally, size);
    if (memory_needs_flush(tally)) {
        memory_flush_tally(&allocator->account, tally);
    }
}

// A frame allocator's tallies are flushed when it flips, which is when they are highest.
GFT_INLINE void *from_frame(memory_allocator *frame, memory_thread_cache *thread, size_t size) {
    if (GFT_LIKELY(size <= thread->current.room)) {
        void *block = memory_region_cut(&thread->current, memory_round_up(size, MEMORY_ALIGNMENT));
        memory_count_allocation(&thread->tally, size);
        return block;
    }
    return memory_allocate_slowly(frame, size, 0, NULL);
}

GFT_INLINE void *from_heap(memory_allocator *heap, memory_thread_cache *thread, size_t size) {
    memory_bin *bin = &thread->bins[memory_class_of(size)];
    return GFT_LIKELY(bin->count > 0)
               ? hand_out(heap, &thread->tally, bin->blocks[--bin->count], size)
               : memory_allocate_slowly(heap, size, 0, NULL);
}

GFT_NOINLINE static void *from_thread_cache(memory_allocator *allocator, size_t size) {
    const uint32_t worker = gft_jobs->worker();
    if (worker == GFT_NO_WORKER) {
        return memory_allocate_slowly(allocator, size, 0, NULL);
    }
    memory_thread_cache *thread = &allocator->threads[worker];
    return allocator->kind == GFT_ALLOCATOR_FRAME ? from_frame(allocator, thread, size)
                                                  : from_heap(allocator, thread, size);
}

static inline bool is_from(memory_thread_cache *thread, void *block) {
    return GFT_LIKELY(memory_read(memory_span_hint(thread, block)) == memory_span_number(block)) ||
           memory_span_of(block)->thread == thread;
}

// The block is the next of its class to be handed out, so it is fetched meanwhile.
GFT_INLINE void to_heap(memory_allocator *heap, memory_thread_cache *thread, void *block,
                        size_t size) {
    PREFETCH(block);
    memory_bin *bin = &thread->bins[memory_class_of(size)];
    if (GFT_LIKELY(bin->count < bin->limit && is_from(thread, block))) {
        bin->blocks[bin->count++] = block;
        take_back(heap, &thread->tally, size);
    } else {
        memory_release_slowly(heap, block, size, 0);
    }
}

GFT_NOINLINE static void to_thread_cache(memory_allocator *heap, void *block, size_t size) {
    const uint32_t worker = gft_jobs->worker();
    if (worker == GFT_NO_WORKER) {
        memory_release_slowly(heap, block, size, 0);
    } else {
        to_heap(heap, &heap->threads[worker], block, size);
    }
}

// For the kinds that have neither a lock nor thread caches.
GFT_NOINLINE static void *from_kind(memory_allocator *allocator, size_t size) {
    void *block = memory_kind_of(allocator)->allocate(allocator, NULL, size, MEMORY_ALIGNMENT);
    return block ? hand_out(allocator, &allocator->tally, block, size) : NULL;
}

GFT_NOINLINE static void to_kind(memory_allocator *allocator, void *block, size_t size) {
    take_back(allocator, &allocator->tally, size);
    memory_kind_of(allocator)->release(allocator, NULL, block, size, MEMORY_ALIGNMENT);
}

GFT_NOINLINE static void *allocate_checked(memory_allocator *allocator, size_t size,
                                           size_t alignment, const char *site);

GFT_INLINE void *allocate_by(memory_path path, memory_allocator *allocator, size_t size,
                             size_t alignment, const char *site) {
    if (is_ordinary(size, alignment)) {
        if (path == MEMORY_PATH_FRAME) {
            return gft_surely_on_main() ? from_frame(allocator, allocator->threads, size)
                                        : from_thread_cache(allocator, size);
        }
        if (path == MEMORY_PATH_POOL && allocator->freed.next && size <= allocator->block_size) {
            return hand_out(allocator, &allocator->tally, pop(&allocator->freed), size);
        }
        if (path == MEMORY_PATH_HEAP) {
            return gft_surely_on_main() ? from_heap(allocator, allocator->threads, size)
                                        : from_thread_cache(allocator, size);
        }
        if (path == MEMORY_PATH_KIND) {
            return from_kind(allocator, size);
        }
        if (path == MEMORY_PATH_ARENA && size <= MEMORY_LARGEST_ARENA_PIECE &&
            size <= allocator->region.room) {
            const size_t piece = memory_round_up(size, MEMORY_ALIGNMENT);
            return hand_out(allocator, &allocator->tally,
                            memory_region_cut(&allocator->region, piece), size);
        }
    }
    return path == MEMORY_PATH_CHECKED ? allocate_checked(allocator, size, alignment, site)
                                       : memory_allocate_slowly(allocator, size, alignment, site);
}

GFT_NOINLINE static void *allocate_checked(memory_allocator *allocator, size_t size,
                                           size_t alignment, const char *site) {
    void *block = allocate_by(allocator->checked_path, allocator, size, alignment, site);
    if (block) {
        memory_note_block(&(memory_block_ref){allocator, block, size, alignment}, site);
    }
    return block;
}

void *memory_allocate_from(gft_allocator handle, size_t size, size_t alignment, const char *site) {
    memory_allocator *allocator = memory_find(handle);
    return allocator ? allocate_by(allocator->path, allocator, size, alignment, site) : NULL;
}

GFT_NOINLINE static void release_checked(memory_allocator *allocator, void *block, size_t size,
                                         size_t alignment, const char *site);

GFT_INLINE void release_by(memory_path path, memory_allocator *allocator, void *block, size_t size,
                           size_t alignment, const char *site) {
    if (path == MEMORY_PATH_POOL) {
        push(&allocator->freed, block);
        take_back(allocator, &allocator->tally, size);
    } else if (path == MEMORY_PATH_HEAP && is_ordinary(size, alignment)) {
        if (gft_surely_on_main()) {
            to_heap(allocator, allocator->threads, block, size);
        } else {
            to_thread_cache(allocator, block, size);
        }
    } else if (path == MEMORY_PATH_KIND && is_ordinary(size, alignment)) {
        to_kind(allocator, block, size);
    } else if (path == MEMORY_PATH_CHECKED) {
        release_checked(allocator, block, size, alignment, site);
    } else if (path != MEMORY_PATH_FRAME) {
        memory_release_slowly(allocator, block, size, alignment);
    }
}

GFT_NOINLINE static void release_checked(memory_allocator *allocator, void *block, size_t size,
                                         size_t alignment, const char *site) {
    if (memory_note_free(&(memory_block_ref){allocator, block, size, alignment}, site)) {
        release_by(allocator->checked_path, allocator, block, size, alignment, site);
    }
}

void memory_release_to(gft_allocator handle, void *block, size_t size, size_t alignment,
                       const char *site) {
    memory_allocator *allocator = memory_find(handle);
    if (allocator && block) {
        release_by(allocator->path, allocator, block, size, alignment, site);
    }
}

void memory_release_run(gft_allocator handle, size_t size, void *const *blocks, size_t count) {
    memory_allocator *pool = memory_find(handle);
    if (!pool || pool->path != MEMORY_PATH_POOL) {
        for (size_t i = 0; i < count; i++) {
            memory_release_to(handle, blocks[i], size, 0, NULL);
        }
        return;
    }
    memory_pool_release_run(pool, blocks, count);
    memory_add(&pool->tally.freed, count * size);
    memory_add(&pool->tally.releases, count);
    if (memory_needs_flush(&pool->tally)) {
        memory_flush_tally(&pool->account, &pool->tally);
    }
}
