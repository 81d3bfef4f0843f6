// The steps that the slow path and resizing share.
#ifndef MEMORY_STEPS_H
#define MEMORY_STEPS_H

#include "../kinds/heap.h"
#include "requests.h"

// This thread's use of an allocator, from `begin_use` to `end_use`.
typedef struct allocator_use {
    memory_allocator *allocator;
    memory_thread_cache *thread;
    memory_tally *tally;
    gft_lock *lock;
    uint64_t committed;
} allocator_use;

GFT_INLINE allocator_use begin_use(memory_allocator *allocator) {
    allocator_use use = {allocator, NULL, &allocator->tally, allocator->lock,
                         memory_read(&allocator->account.gauge.committed)};
    if (allocator->threads) {
        const uint32_t worker = gft_jobs->worker();
        use.thread =
            &allocator->threads[worker == GFT_NO_WORKER ? allocator->thread_count - 1 : worker];
        use.tally = &use.thread->tally;
        if (allocator->kind == GFT_ALLOCATOR_FRAME && worker != GFT_NO_WORKER) {
            use.lock = NULL;
        }
    }
    if (use.lock) {
        gft_platform->lock(use.lock);
    }
    return use;
}

// Growth of the committed bytes also flushes the tally, or thousands of small arenas would never
// count in a peak.
GFT_INLINE void end_use(const allocator_use *use) {
    memory_account *account = &use->allocator->account;
    if (memory_needs_flush(use->tally) ||
        memory_read(&account->gauge.committed) != use->committed) {
        memory_flush_tally(account, use->tally);
    }
    if (use->lock) {
        gft_platform->unlock(use->lock);
    }
}

static inline bool is_possible(size_t size, size_t alignment) {
    return size - 1 < MEMORY_MAX_SIZE && alignment <= MEMORY_MAX_SIZE &&
           (alignment & (alignment - 1)) == 0;
}

GFT_NOINLINE static void unpoison_block(const memory_allocator *allocator, void *bytes,
                                        size_t size) {
    if (memory_kind_of(allocator)->keeps_values) {
        memory_reveal(bytes, size);
    } else {
        memory_unpoison(bytes, size);
    }
}

// Returns the block that is to be released in this one's place, which may be none.
static inline memory_held_block pass_quarantine(memory_quarantine *ring, memory_held_block freed) {
    if (!ring || freed.size > MEMORY_LARGEST_QUARANTINED) {
        return freed;
    }
    memory_held_block *place = &ring->blocks[ring->next++ % MEMORY_QUARANTINED];
    const memory_held_block oldest = *place;
    *place = freed;
    return oldest;
}

GFT_NOINLINE static void release_to_kind(memory_allocator *allocator, void *block, size_t size,
                                         size_t alignment) {
    const memory_kind *kind = memory_kind_of(allocator);
    if (kind->release) {
        memory_poison(block, size);
        const allocator_use use = begin_use(allocator);
        const memory_held_block due =
            pass_quarantine(allocator->quarantine, (memory_held_block){block, size, alignment});
        if (due.block) {
            kind->release(allocator, use.thread, due.block, due.size + memory->guard,
                          due.alignment);
        }
        memory_count_release(use.tally, size);
        end_use(&use);
    }
}

// Finds the allocator that really owns the block and, with site tracking, its real size. False if
// it must be left alone.
static inline bool resolve_block(memory_block_ref *ref, const char *verb) {
    if (memory->tracks_sites) {
        return memory_check_block(ref, verb);
    }
    const memory_allocator *named = ref->allocator;
    if (named->role == MEMORY_SHARED && named->kind == GFT_ALLOCATOR_HEAP) {
        const size_t size = ref->size + memory->guard;
        ref->allocator =
            memory_slot(memory_heap_account_of(ref->block, size, ref->alignment)->slot);
    }
    return true;
}

static inline void free_block(const memory_block_ref *ref) {
    if (memory->tracks_sites) {
        memory_track_release(ref);
    }
    release_to_kind(ref->allocator, ref->block, ref->size, ref->alignment);
}

#endif
