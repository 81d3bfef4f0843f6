// Checks each request, passes it to the allocator's kind, and counts, poisons and tracks the block.
#include "steps.h"

static size_t at_least_default(size_t alignment) {
    return alignment < MEMORY_ALIGNMENT ? MEMORY_ALIGNMENT : alignment;
}

static void count_allocation(memory_tally *tally, size_t size) {
    memory_count_allocation(tally, size);
    if (size > MEMORY_LARGE_BLOCK) {
        memory_bump(&tally->large, 1);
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
