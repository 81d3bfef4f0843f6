// Resizes a block: in place if its kind can, and otherwise by moving it.
#include "steps.h"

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
