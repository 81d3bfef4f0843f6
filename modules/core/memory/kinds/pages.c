// The page allocator: each block reserves address space, and commits as much of it as its size
// needs. So a block grows and shrinks without moving.
#include "kinds.h"

static size_t granule(const memory_allocator *pages) {
    return pages->huge_pages ? GFT_HUGE_PAGE_SIZE : gft_platform->page_size();
}

static bool commit(memory_allocator *pages, memory_mapping *mapping, size_t size) {
    const size_t wanted = memory_round_up(size, granule(pages));
    if (wanted > mapping->committed) {
        const size_t more = wanted - mapping->committed;
        if (!memory_charge(&pages->account, more)) {
            return false;
        }
        uint8_t *end = mapping->base + mapping->committed;
        if (!gft_platform->commit_pages(end, more, pages->huge_pages)) {
            memory_refund(&pages->account, more);
            return false;
        }
        memory_poison(end, more);
    } else if (wanted < mapping->committed) {
        memory_unpoison(mapping->base + wanted, mapping->committed - wanted);
        gft_platform->decommit_pages(mapping->base + wanted, mapping->committed - wanted);
        memory_refund(&pages->account, mapping->committed - wanted);
    }
    mapping->committed = wanted;
    return true;
}

static void unmap(memory_allocator *pages, const memory_mapping *mapping) {
    memory_unpoison(mapping->base, mapping->committed);
    gft_platform->unmap_pages(mapping->base, mapping->reserved);
    memory_refund(&pages->account, mapping->committed);
}

static void release(memory_allocator *pages, GFT_UNUSED memory_thread_cache *thread, void *block,
                    GFT_UNUSED size_t size, GFT_UNUSED size_t alignment) {
    const memory_mapping *mapping = gft_map_get(&pages->mappings, (uintptr_t)block);
    if (mapping) {
        unmap(pages, mapping);
        gft_map_remove(&pages->mappings, (uintptr_t)block);
    }
}

static void *allocate(memory_allocator *pages, memory_thread_cache *thread, size_t size,
                      size_t alignment) {
    const size_t least = pages->block_size + memory->guard;
    const size_t reserved = memory_round_up(size > least ? size : least, granule(pages));
    uint8_t *base = gft_platform->reserve_pages(
        reserved, alignment > granule(pages) ? alignment : granule(pages));
    if (!base) {
        return NULL;
    }
    memory_mapping *mapping = gft_map_put(&pages->mappings, (uintptr_t)base);
    if (!mapping) {
        gft_platform->unmap_pages(base, reserved);
        return NULL;
    }
    *mapping = (memory_mapping){.base = base, .reserved = reserved};
    if (!commit(pages, mapping, size)) {
        release(pages, thread, base, size, alignment);
        return NULL;
    }
    return base;
}

static bool resize_in_place(memory_allocator *pages, void *block, GFT_UNUSED size_t old_size,
                            size_t size) {
    memory_mapping *mapping = gft_map_get(&pages->mappings, (uintptr_t)block);
    return mapping && size <= mapping->reserved && commit(pages, mapping, size);
}

static void reset(memory_allocator *pages, GFT_UNUSED bool keep) {
    for (uint32_t slot = 0; slot < pages->mappings.capacity; slot++) {
        if (gft_map_used(&pages->mappings, slot)) {
            unmap(pages, &pages->mappings.items[slot]);
        }
    }
    gft_map_free(&pages->mappings);
}

static bool open_pages(memory_allocator *pages, gft_error *error) {
    return pages->block_size <= MEMORY_MAX_SIZE ||
           gft_fail(error, "its block_size of %zu is more than can be reserved", pages->block_size);
}

const memory_kind memory_pages_kind = {
    .name = "pages",
    .locks = true,
    .keeps_values = true,
    .allocate = allocate,
    .reset = reset,
    .open = open_pages,
    .release = release,
    .resize_in_place = resize_in_place,
};
