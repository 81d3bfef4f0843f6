// Checks each request, passes it to the allocator's kind, and counts, poisons and tracks the block.
#include "requests.h"

#include "../base/poison.h"
#include "../kinds/heap.h"
#include "../tracking/frees.h"
#include "../tracking/tracking.h"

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

static size_t at_least_default(size_t alignment) {
    return alignment < MEMORY_ALIGNMENT ? MEMORY_ALIGNMENT : alignment;
}

static bool is_possible(size_t size, size_t alignment) {
    return size - 1 < MEMORY_MAX_SIZE && alignment <= MEMORY_MAX_SIZE &&
           (alignment & (alignment - 1)) == 0;
}

static void count_allocation(memory_tally *tally, size_t size) {
    memory_count_allocation(tally, size);
    if (size > MEMORY_LARGE_BLOCK) {
        memory_bump(&tally->large, 1);
    }
}

static void open_bytes(const memory_allocator *allocator, void *bytes, size_t size) {
    if (memory_kind_of(allocator)->keeps_values) {
        memory_reveal(bytes, size);
    } else {
        memory_unpoison(bytes, size);
    }
}

static void give_back(memory_allocator *allocator, void *block, size_t size, size_t alignment) {
    const memory_kind *kind = memory_kind_of(allocator);
    if (kind->release) {
        memory_poison(block, size);
        const visit here = enter(allocator);
        kind->release(allocator, here.lane, block, size + directory->guard, alignment);
        memory_count_release(here.tally, size);
        leave(&here);
    }
}

// Shows a new block to whatever watches. False, with the block given back, if it cannot be tracked.
static bool watch(memory_allocator *allocator, void *block, size_t size, size_t alignment,
                  const char *site) {
    open_bytes(allocator, block, size);
    if (directory->tracks_sites && !memory_track(allocator, block, size, alignment, site)) {
        give_back(allocator, block, size, alignment);
        return false;
    }
    return true;
}

void *memory_allocate_in_full(memory_allocator *allocator, size_t size, size_t alignment,
                              const char *site) {
    if (!allocator || !is_possible(size, alignment)) {
        return NULL;
    }
    alignment = at_least_default(alignment);
    const visit here = enter(allocator);
    void *block = memory_kind_of(allocator)->allocate(allocator, here.lane, size + directory->guard,
                                                      alignment);
    if (block) {
        count_allocation(here.tally, size);
    }
    leave(&here);
    return block && (!directory->guard || watch(allocator, block, size, alignment, site)) ? block
                                                                                          : NULL;
}

// Puts right whose the block is and, with site tracking, its size. False if it must be left alone.
static bool identify(memory_claim *claim, const char *verb) {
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

static void free_claimed(const memory_claim *claim) {
    if (directory->tracks_sites) {
        memory_track_release(claim);
    }
    give_back(claim->allocator, claim->block, claim->size, claim->alignment);
}

void memory_release_in_full(memory_allocator *allocator, void *block, size_t size,
                            size_t alignment) {
    memory_claim claim = {allocator, block, size, at_least_default(alignment)};
    if (identify(&claim, "freed")) {
        free_claimed(&claim);
    }
}

size_t memory_allocate_run(gft_allocator handle, size_t size, size_t alignment, void **blocks,
                           size_t count, const char *site) {
    memory_allocator *allocator = memory_find(handle);
    const memory_kind *kind = allocator ? memory_kind_of(allocator) : NULL;
    if (!kind || !kind->allocate_run || directory->tracks_sites || !is_possible(size, alignment)) {
        return 0;
    }
    const visit here = enter(allocator);
    const size_t taken = kind->allocate_run(allocator, here.lane, size + directory->guard,
                                            at_least_default(alignment), blocks, count);
    memory_bump(&here.tally->allocated, taken * size);
    memory_bump(&here.tally->allocations, taken);
    memory_bump(&here.tally->large, size > MEMORY_LARGE_BLOCK ? taken : 0);
    leave(&here);
    for (size_t i = 0; directory->guard && i < taken; i++) {
        open_bytes(allocator, blocks[i], size);
    }
    for (size_t i = 0; directory->checks_frees && i < taken; i++) {
        memory_note_block(allocator, blocks[i], size, site);
    }
    return taken;
}

static bool resize_in_place(const memory_claim *claim, size_t size, const char *site) {
    memory_allocator *allocator = claim->allocator;
    const memory_kind *kind = memory_kind_of(allocator);
    if (!kind->resize_in_place || claim->alignment != MEMORY_ALIGNMENT) {
        return false;
    }
    const size_t guard = directory->guard;
    const visit here = enter(allocator);
    const bool stays =
        kind->resize_in_place(allocator, claim->block, claim->size + guard, size + guard);
    if (stays && size > claim->size) {
        memory_bump(&here.tally->allocated, size - claim->size);
        open_bytes(allocator, claim->block + claim->size, size - claim->size);
    } else if (stays) {
        // The page allocator may have given up all that lies beyond the new guard's page.
        const size_t kept = allocator->kind == GFT_ALLOCATOR_PAGES ? guard : claim->size - size;
        memory_bump(&here.tally->freed, claim->size - size);
        memory_poison(claim->block + size, kept);
    }
    leave(&here);
    if (stays && directory->checks_frees) {
        memory_note_block(allocator, claim->block, size, site);
    } else if (stays && directory->tracks_sites) {
        memory_track_release(claim);
        (void)memory_track(allocator, claim->block, size, claim->alignment, site);
    }
    return stays;
}

void *memory_resize(gft_allocator handle, void *block, size_t old_size, size_t size,
                    const char *site) {
    if (!block) {
        return memory_allocate(handle, size, 0, site);
    }
    if (size == 0) {
        memory_release_at(handle, block, old_size, site);
        return NULL;
    }
    memory_claim claim = {memory_find(handle), block, old_size, MEMORY_ALIGNMENT};
    if (!claim.allocator || !is_possible(size, 0) ||
        (directory->checks_frees && !memory_may_resize(claim.allocator, block, site)) ||
        !identify(&claim, "resized")) {
        return NULL;
    }
    if (resize_in_place(&claim, size, site)) {
        return block;
    }
    void *moved = memory_allocate(handle, size, 0, site);
    if (moved) {
        memcpy(moved, block, claim.size < size ? claim.size : size);
        if (!directory->checks_frees || memory_note_free(claim.allocator, block, site)) {
            free_claimed(&claim);
        }
    }
    return moved;
}

static void count_freed(memory_account *account, memory_tally *tally) {
    memory_count_expiry(account, tally, memory_read(&tally->allocated),
                        memory_read(&tally->allocations));
}

void memory_count_all_freed(memory_allocator *allocator) {
    memory_bump(&allocator->epoch, 2);
    count_freed(&allocator->account, &allocator->tally);
    for (uint32_t i = 0; i < allocator->lane_count; i++) {
        count_freed(&allocator->account, &allocator->lanes[i].tally);
    }
}

// The lock keeps these two from the trimming between frames, and that from background threads.
static void hold(const memory_allocator *allocator, void (*lock_or_unlock)(gft_lock *lock)) {
    if (allocator->lock) {
        lock_or_unlock(allocator->lock);
    }
}

void memory_reset(gft_allocator handle) {
    memory_allocator *allocator = memory_find(handle);
    if (allocator) {
        memory_track_reset(allocator);
        hold(allocator, gft_platform->lock);
        memory_kind_of(allocator)->reset(allocator, true);
        memory_count_all_freed(allocator);
        hold(allocator, gft_platform->unlock);
    }
}

void memory_trim(gft_allocator handle) {
    memory_allocator *allocator = memory_find(handle);
    if (allocator && memory_kind_of(allocator)->trim) {
        hold(allocator, gft_platform->lock);
        memory_kind_of(allocator)->trim(allocator);
        hold(allocator, gft_platform->unlock);
    }
}
