// Where each request begins. The commonest, an ordinary one of the main thread to a heap, is served
// here in as few steps as can be, with or without the check for double frees.
#include "../kinds/span_notes.h"
#include "requests.h"

#include <graft/main_thread.h>

enum { LARGEST_CLEARED_INLINE = 256 };

static inline const memory_shortcut *shortcut_of(gft_allocator handle) {
    return &memory->shortcuts[handle.index % MEMORY_SHORTCUTS];
}

GFT_INLINE bool has_shortcut(gft_allocator handle) {
    return GFT_LIKELY(memory_read(&shortcut_of(handle)->handle) == gft_handle_key(handle)) &&
           GFT_LIKELY(gft_surely_on_main());
}

GFT_NOINLINE static void *flush_and_return(gft_allocator handle, void *block) {
    memory_allocator *heap = memory_slot(handle.index);
    memory_flush_tally(&heap->account, &heap->threads->tally);
    return block;
}

// Whether the check for double frees, if there is one, has the site's number at hand.
GFT_INLINE bool is_at_home(const char *site, bool checks) {
    return !checks || GFT_LIKELY(memory_site_at(memory_site_home(site)) == site);
}

// A cached block, which is not yet counted; or NULL.
GFT_INLINE void *take(memory_thread_cache *cache, size_t size, const char *site) {
    memory_bin *bin = &cache->bins[memory_class_of(size)];
    const bool checks = memory->checks_frees;
    if (!GFT_LIKELY(bin->count > 0) || !is_at_home(site, checks)) {
        return NULL;
    }
    void *block = bin->blocks[--bin->count];
    if (checks) {
        atomic_store_explicit(memory_span_note_of(block, size), memory_site_home(site),
                              memory_order_relaxed);
    }
    return block;
}

GFT_INLINE void *hand_out(gft_allocator handle, memory_tally *tally, void *block, size_t size) {
    memory_count_allocation(tally, size);
    return memory_needs_flush(tally) ? flush_and_return(handle, block) : block;
}

GFT_INLINE void *allocate(gft_allocator handle, size_t size, size_t alignment, const char *site) {
    if (has_shortcut(handle) && GFT_LIKELY(is_ordinary(size, alignment))) {
        memory_thread_cache *cache = shortcut_of(handle)->cache;
        void *block = take(cache, size, site);
        if (GFT_LIKELY(block != NULL)) {
            return hand_out(handle, &cache->tally, block, size);
        }
    }
    return memory_allocate_from(handle, size, alignment, site);
}

void *memory_allocate(gft_allocator handle, size_t size, size_t alignment, const char *site) {
    return allocate(handle, size, alignment, site);
}

// From `offset` on, wrapping round by the mask.
GFT_INLINE void clear_64_bytes(uint8_t *start, size_t offset, size_t mask) {
    memset(start + (offset & mask), 0, 16);
    memset(start + ((offset + 16) & mask), 0, 16);
    memset(start + ((offset + 32) & mask), 0, 16);
    memset(start + ((offset + 48) & mask), 0, 16);
}

// memset branches by size, and mispredicts when sizes vary. This takes the same steps for all: it
// clears a power of two of bytes from each end, some of them several times.
GFT_INLINE void clear_small_block(uint8_t *block, size_t size) {
    const size_t last = (size - 1) & ~(size_t)(MEMORY_ALIGNMENT - 1);
    const size_t mask = ((size_t)1 << gft_highest_bit(last | MEMORY_ALIGNMENT)) - MEMORY_ALIGNMENT;
    uint8_t *const second = block + last - mask;
    clear_64_bytes(block, 0, mask);
    clear_64_bytes(block, 64, mask);
    clear_64_bytes(second, 0, mask);
    clear_64_bytes(second, 64, mask);
}

GFT_NOINLINE static void *allocate_and_clear(gft_allocator handle, size_t size, const char *site) {
    void *block = allocate(handle, size, 0, site);
    return block ? memset(block, 0, size) : NULL;
}

void *memory_allocate_zeroed(gft_allocator handle, size_t size, const char *site) {
    if (has_shortcut(handle) && GFT_LIKELY(size - 1 < LARGEST_CLEARED_INLINE)) {
        memory_thread_cache *cache = shortcut_of(handle)->cache;
        void *block = take(cache, size, site);
        if (GFT_LIKELY(block != NULL)) {
            clear_small_block(block, size);
            return hand_out(handle, &cache->tally, block, size);
        }
    }
    return allocate_and_clear(handle, size, site);
}

// False if the block is free already. An atomic step would cost more than the rest of the check, so
// there is one only while workers may be freeing the same block.
GFT_INLINE bool note_free(memory_span_note *note, const char *site) {
    if (gft_main->shares_loop) {
        return !(memory_span_note_free(note, memory_site_home(site)) & MEMORY_NOTE_FREED);
    }
    const uint32_t was = atomic_load_explicit(note, memory_order_relaxed);
    if (was & MEMORY_NOTE_FREED) {
        return false;
    }
    atomic_store_explicit(note, was + memory_note_freed_at(memory_site_home(site)),
                          memory_order_relaxed);
    return true;
}

// False, with nothing done, if the block cannot simply go into its bin. It is the next of its class
// to be handed out, so it is fetched meanwhile.
GFT_INLINE bool put_back(memory_thread_cache *cache, void *block, size_t size, const char *site) {
    memory_bin *bin = &cache->bins[memory_class_of(size)];
    const uint32_t count = bin->count;
    const bool checks = memory->checks_frees;
    if (!GFT_LIKELY(count < bin->limit) ||
        !GFT_LIKELY(memory_read(memory_span_hint(cache, block)) == memory_span_number(block)) ||
        !is_at_home(site, checks)) {
        return false;
    }
    PREFETCH(block);
    if (checks && !note_free(memory_span_note_of(block, size), site)) {
        return false;
    }
    bin->count = count + 1;
    bin->blocks[count] = block;
    return true;
}

// `block` is not NULL.
GFT_INLINE void release(gft_allocator handle, void *block, size_t size, size_t alignment,
                        const char *site) {
    if (has_shortcut(handle) && GFT_LIKELY(is_ordinary(size, alignment))) {
        memory_thread_cache *cache = shortcut_of(handle)->cache;
        if (put_back(cache, block, size, site)) {
            memory_count_release(&cache->tally, size);
            if (memory_needs_flush(&cache->tally)) {
                flush_and_return(handle, NULL);
            }
            return;
        }
    }
    memory_release_to(handle, block, size, alignment, site);
}

void memory_release(gft_allocator handle, void *block, size_t size, size_t alignment) {
    if (block) {
        release(handle, block, size, alignment, NULL);
    }
}

void memory_release_at(gft_allocator handle, void *block, size_t size, const char *site) {
    release(handle, block, size, 0, site);
}

void *memory_resize(gft_allocator handle, void *block, size_t old_size, size_t size,
                    const char *site) {
    if (!block) {
        return allocate(handle, size, 0, site);
    }
    if (size) {
        return memory_resize_block(handle, block, old_size, size, site);
    }
    memory_release_at(handle, block, old_size, site);
    return NULL;
}
