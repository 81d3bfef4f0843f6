// The slow path: checks each request, passes it to the allocator's kind, and counts, poisons and
// tracks the block.
#include "steps.h"

static size_t at_least_default(size_t alignment) {
    return alignment < MEMORY_ALIGNMENT ? MEMORY_ALIGNMENT : alignment;
}

static void count_allocation(memory_tally *tally, size_t size) {
    memory_count_allocation(tally, size);
    if (size > MEMORY_LARGE_BLOCK) {
        memory_add(&tally->large, 1);
    }
}

// Reports a new block to the sanitizer and to site tracking. False, with the block given back, if
// it cannot be tracked.
static bool instrument(memory_allocator *allocator, void *block, size_t size, size_t alignment,
                       const char *site) {
    unpoison_block(allocator, block, size);
    if (memory->tracks_sites && !memory_track(allocator, block, size, alignment, site)) {
        release_to_kind(allocator, block, size, alignment);
        return false;
    }
    return true;
}

void *memory_allocate_slowly(memory_allocator *allocator, size_t size, size_t alignment,
                             const char *site) {
    if (!allocator || !is_possible(size, alignment)) {
        return NULL;
    }
    alignment = at_least_default(alignment);
    const allocator_use use = begin_use(allocator);
    void *block =
        memory_kind_of(allocator)->allocate(allocator, use.thread, size + memory->guard, alignment);
    if (block) {
        count_allocation(use.tally, size);
    }
    end_use(&use);
    return block && (!memory->guard || instrument(allocator, block, size, alignment, site)) ? block
                                                                                            : NULL;
}

void memory_release_slowly(memory_allocator *allocator, void *block, size_t size,
                           size_t alignment) {
    memory_block_ref ref = {allocator, block, size, at_least_default(alignment)};
    if (resolve_block(&ref, "freed")) {
        free_block(&ref);
    }
}

size_t memory_allocate_run(gft_allocator handle, size_t size, size_t alignment, void **blocks,
                           size_t count, const char *site) {
    memory_allocator *allocator = memory_find(handle);
    const memory_kind *kind = allocator ? memory_kind_of(allocator) : NULL;
    if (!kind || !kind->allocate_run || memory->tracks_sites || !is_possible(size, alignment)) {
        return 0;
    }
    const allocator_use use = begin_use(allocator);
    const size_t taken = kind->allocate_run(allocator, use.thread, size + memory->guard,
                                            at_least_default(alignment), blocks, count);
    memory_add(&use.tally->allocated, taken * size);
    memory_add(&use.tally->allocations, taken);
    memory_add(&use.tally->large, size > MEMORY_LARGE_BLOCK ? taken : 0);
    end_use(&use);
    for (size_t i = 0; memory->guard && i < taken; i++) {
        unpoison_block(allocator, blocks[i], size);
    }
    for (size_t i = 0; memory->checks_frees && i < taken; i++) {
        memory_note_block(&(memory_block_ref){allocator, blocks[i], size, alignment}, site);
    }
    return taken;
}

static void count_freed(memory_account *account, memory_tally *tally) {
    memory_count_expiry(account, tally, memory_read(&tally->allocated),
                        memory_read(&tally->allocations));
}

void memory_count_all_freed(memory_allocator *allocator) {
    memory_add(&allocator->epoch, 2);
    if (allocator->quarantine) {
        memset(allocator->quarantine, 0, sizeof *allocator->quarantine);
    }
    count_freed(&allocator->account, &allocator->tally);
    for (uint32_t i = 0; i < allocator->thread_count; i++) {
        count_freed(&allocator->account, &allocator->threads[i].tally);
    }
}

// Resetting and trimming take the lock, because the trimming between frames may run while a
// background thread uses the allocator.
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
