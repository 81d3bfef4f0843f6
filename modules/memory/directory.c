// Creates and destroys allocators.
#include "directory.h"

static memory_allocator *slot_at(uint32_t index) {
    return &directory->shelves[index / MEMORY_SHELF_SIZE].slots[index % MEMORY_SHELF_SIZE];
}

static gft_allocator handle_at(uint32_t index) {
    return (gft_allocator){index, slot_at(index)->generation};
}

// Makes sure that `first_free` names a slot.
static bool reserve_slot(void) {
    if (directory->first_free) {
        return true;
    }
    if (directory->slot_count == MEMORY_SHELVES * MEMORY_SHELF_SIZE) {
        return false;
    }
    memory_shelf *shelf = &directory->shelves[directory->slot_count / MEMORY_SHELF_SIZE];
    if (!shelf->slots) {
        shelf->slots = gft_new((gft_allocator){0}, memory_allocator, MEMORY_SHELF_SIZE);
    }
    if (shelf->slots) {
        directory->first_free = ++directory->slot_count;
    }
    return shelf->slots != NULL;
}

// Frees all that the allocator holds, and zeroes all but its generation and its place in the chain.
static void empty(memory_allocator *allocator) {
    const memory_kind *kind = memory_kind_of(allocator);
    if (kind->close) {
        kind->close(allocator);
    }
    memory_region_clear(&allocator->region);
    memory_chunks_clear(&allocator->large);
    if (allocator->lock) {
        gft_platform->destroy_lock(allocator->lock);
    }
    const size_t kept = offsetof(memory_allocator, kind);
    memset((char *)allocator + kept, 0, sizeof *allocator - kept);
}

static gft_allocator add(const gft_allocator_desc *desc, gft_name name) {
    if (!reserve_slot() ||
        !gft_array_reserve(&directory->frame_allocators, directory->frame_allocators.count + 1)) {
        return (gft_allocator){0};
    }
    const uint32_t index = directory->first_free - 1;
    memory_allocator *allocator = slot_at(index);
    allocator->kind = desc->kind;
    allocator->name = name;
    allocator->owner = desc->owner;
    allocator->block_size = desc->block_size;
    const memory_kind *kind = memory_kind_of(allocator);
    if (kind->open && !kind->open(allocator)) {
        empty(allocator);
        return (gft_allocator){0};
    }
    directory->first_free = allocator->next_free;
    allocator->generation++;
    if (desc->kind == GFT_ALLOCATOR_FRAME) {
        directory->frame_allocators.items[directory->frame_allocators.count++] = handle_at(index);
    }
    return handle_at(index);
}

static void discard(gft_allocator handle) {
    memory_allocator *allocator = memory_find(handle);
    if (!allocator) {
        return;
    }
    for (uint32_t i = directory->frame_allocators.count; i-- > 0;) {
        if (gft_same(directory->frame_allocators.items[i], handle)) {
            gft_array_swap_remove(&directory->frame_allocators, i);
        }
    }
    // A slot whose generations have run out is retired, so that no handle is ever given twice.
    if (++allocator->generation != 0) {
        allocator->next_free = directory->first_free;
        directory->first_free = handle.index + 1;
    }
    empty(allocator);
}

gft_allocator memory_create(const gft_allocator_desc *desc, gft_error *error) {
    gft_allocator_desc wanted;
    gft_desc_copy(&wanted, sizeof wanted, desc);
    const char *name = wanted.name ? wanted.name : "unnamed";
    if ((unsigned)wanted.kind > GFT_ALLOCATOR_FRAME) {
        gft_fail(error, "the allocator \"%s\" has the unknown kind %d", name, (int)wanted.kind);
        return (gft_allocator){0};
    }
    if (wanted.kind == GFT_ALLOCATOR_POOL &&
        (wanted.block_size == 0 || wanted.block_size > MEMORY_MAX_SIZE)) {
        gft_fail(error, "the pool \"%s\" cannot have a block_size of %zu", name, wanted.block_size);
        return (gft_allocator){0};
    }
    if (gft_is_null(wanted.owner)) {
        wanted.owner = gft_host->caller();
    }
    const gft_name interned = gft_names->intern(name);
    gft_platform->lock(directory->lock);
    const gft_allocator handle = add(&wanted, interned);
    gft_platform->unlock(directory->lock);
    if (gft_is_null(handle)) {
        gft_fail(error, "cannot create the allocator \"%s\": out of memory, or %d exist already",
                 name, MEMORY_SHELVES * MEMORY_SHELF_SIZE);
    }
    return handle;
}

gft_allocator memory_domain(const gft_allocator_desc *desc, gft_error *error) {
    const gft_module owner = gft_is_null(desc->owner) ? gft_host->caller() : desc->owner;
    const gft_name name = gft_names->intern(desc->name);
    gft_allocator found = {0};
    gft_platform->lock(directory->lock);
    for (uint32_t i = 0; i < directory->slot_count; i++) {
        if (slot_at(i)->name.text == name.text && gft_same(slot_at(i)->owner, owner)) {
            found = handle_at(i);
        }
    }
    gft_platform->unlock(directory->lock);
    return gft_is_null(found) ? memory_create(desc, error) : found;
}

void memory_destroy(gft_allocator handle) {
    GFT_ASSERT(!gft_same(handle, directory->heap) && !gft_same(handle, directory->frame));
    gft_platform->lock(directory->lock);
    discard(handle);
    gft_platform->unlock(directory->lock);
}

void memory_end_frame(void) {
    gft_platform->lock(directory->lock);
    for (uint32_t i = 0; directory->has_orphans && i < directory->slot_count; i++) {
        const gft_module owner = slot_at(i)->owner;
        if (!gft_is_null(owner) && !gft_host->module_name(owner)) {
            discard(handle_at(i));
        }
    }
    directory->has_orphans = false;
    for (uint32_t i = 0; i < directory->frame_allocators.count; i++) {
        memory_frame_turn(slot_at(directory->frame_allocators.items[i].index));
    }
    gft_platform->unlock(directory->lock);
}

void memory_destroy_all(void) {
    for (uint32_t i = 0; i < directory->slot_count; i++) {
        discard(handle_at(i));
    }
    for (uint32_t i = 0; i < MEMORY_SHELVES; i++) {
        gft_delete((gft_allocator){0}, directory->shelves[i].slots, MEMORY_SHELF_SIZE);
        directory->shelves[i].slots = NULL;
    }
}
