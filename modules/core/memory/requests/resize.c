// Resizes a block: in place if its kind can, and otherwise by moving it.
#include "steps.h"

static bool resize_in_place(const memory_block_ref *ref, size_t size, const char *site) {
    memory_allocator *allocator = ref->allocator;
    const memory_kind *kind = memory_kind_of(allocator);
    if (!kind->resize_in_place || ref->alignment != MEMORY_ALIGNMENT) {
        return false;
    }
    const size_t guard = memory->guard;
    const allocator_use use = begin_use(allocator);
    const bool stays =
        kind->resize_in_place(allocator, ref->block, ref->size + guard, size + guard);
    if (stays && size > ref->size) {
        memory_add(&use.tally->allocated, size - ref->size);
        unpoison_block(allocator, ref->block + ref->size, size - ref->size);
    } else if (stays) {
        // The page allocator may have given up all that lies beyond the new guard's page.
        const size_t kept = allocator->kind == GFT_ALLOCATOR_PAGES ? guard : ref->size - size;
        memory_add(&use.tally->freed, ref->size - size);
        memory_poison(ref->block + size, kept);
    }
    end_use(&use);
    if (stays && memory->checks_frees) {
        memory_note_block(&(memory_block_ref){allocator, ref->block, size, ref->alignment}, site);
    } else if (stays && memory->tracks_sites) {
        memory_track_release(ref);
        (void)memory_track(allocator, ref->block, size, ref->alignment, site);
    }
    return stays;
}

void *memory_resize_block(gft_allocator handle, void *block, size_t old_size, size_t size,
                          const char *site) {
    memory_block_ref ref = {memory_find(handle), block, old_size, MEMORY_ALIGNMENT};
    if (!ref.allocator || !is_possible(size, 0) ||
        (memory->checks_frees && !memory_may_resize(&ref, site)) ||
        !resolve_block(&ref, "resized")) {
        return NULL;
    }
    if (resize_in_place(&ref, size, site)) {
        return block;
    }
    void *moved = memory_allocate_from(handle, size, 0, site);
    if (moved) {
        memcpy(moved, block, ref.size < size ? ref.size : size);
        if (!memory->checks_frees || memory_note_free(&ref, site)) {
            free_block(&ref);
        }
    }
    return moved;
}
