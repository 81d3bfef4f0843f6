// The inline steps that the slow path and resizing share.
#ifndef MEMORY_STEPS_H
#define MEMORY_STEPS_H

#include "../kinds/heap.h"
#include "requests.h"

// This thread's use of an allocator, from `enter` to `leave`.
typedef struct visit {
    memory_allocator *allocator;
    memory_lane *lane;
    memory_tally *tally;
    gft_lock *lock;
    uint64_t committed;
} visit;

GFT_INLINE visit enter(memory_allocator *allocator) {
    visit entered = {allocator, NULL, &allocator->tally, allocator->lock,
                     memory_read(&allocator->account.gauge.committed)};
    if (allocator->lanes) {
        const uint32_t worker = gft_jobs->worker();
        entered.lane =
            &allocator->lanes[worker == GFT_NO_WORKER ? allocator->lane_count - 1 : worker];
        entered.tally = &entered.lane->tally;
        if (allocator->kind == GFT_ALLOCATOR_FRAME && worker != GFT_NO_WORKER) {
            entered.lock = NULL;
        }
    }
    if (entered.lock) {
        gft_platform->lock(entered.lock);
    }
    return entered;
}

// The gauges also hear of growth, or thousands of small arenas would never count in a peak.
GFT_INLINE void leave(const visit *ending) {
    memory_account *account = &ending->allocator->account;
    if (memory_has_drifted(ending->tally) ||
        memory_read(&account->gauge.committed) != ending->committed) {
        memory_tell(account, ending->tally);
    }
    if (ending->lock) {
        gft_platform->unlock(ending->lock);
    }
}

static inline bool is_possible(size_t size, size_t alignment) {
    return size - 1 < MEMORY_MAX_SIZE && alignment <= MEMORY_MAX_SIZE &&
           (alignment & (alignment - 1)) == 0;
}

static inline void open_bytes(const memory_allocator *allocator, void *bytes, size_t size) {
    if (memory_kind_of(allocator)->keeps_values) {
        memory_reveal(bytes, size);
    } else {
        memory_unpoison(bytes, size);
    }
}

static inline void give_back(memory_allocator *allocator, void *block, size_t size,
                             size_t alignment) {
    const memory_kind *kind = memory_kind_of(allocator);
    if (kind->release) {
        memory_poison(block, size);
        const visit here = enter(allocator);
        kind->release(allocator, here.lane, block, size + directory->guard, alignment);
        memory_count_release(here.tally, size);
        leave(&here);
    }
}

// Puts right whose the block is and, with site tracking, its size. False if it must be left alone.
static inline bool identify(memory_claim *claim, const char *verb) {
    if (directory->tracks_sites) {
        return memory_check_claim(claim, verb);
    }
    const memory_allocator *named = claim->allocator;
    if (named->role == MEMORY_SHARED && named->kind == GFT_ALLOCATOR_HEAP) {
        const size_t size = claim->size + directory->guard;
        claim->allocator =
            memory_slot(memory_heap_account_of(claim->block, size, claim->alignment)->slot);
    }
    return true;
}

static inline void free_claimed(const memory_claim *claim) {
    if (directory->tracks_sites) {
        memory_track_release(claim);
    }
    give_back(claim->allocator, claim->block, claim->size, claim->alignment);
}

#endif
