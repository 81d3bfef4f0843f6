// The module's state: every allocator, found by its handle without a lock.
#ifndef MEMORY_DIRECTORY_H
#define MEMORY_DIRECTORY_H

#include "allocator.h"

#include <graft/array.h>
#include <graft/module.h>

#include <stdatomic.h>

enum { MEMORY_SHELF_SIZE = 512, MEMORY_SHELVES = 2048 };

// Shelves are added as needed and never move, so one thread can create an allocator while others
// use theirs.
GFT_STRUCT(memory_shelf, (pointer(memory_allocator), slots));

GFT_STATE(memory_directory, directory,
    (foreign(gft_lock), lock), // for creating and destroying
    (fixed(memory_shelf, MEMORY_SHELVES), shelves),
    (uint32_t, slot_count),
    (uint32_t, first_free), // an index plus one
    (array(gft_allocator), frame_allocators),
    (gft_allocator, heap),
    (gft_allocator, frame),
    (bool, has_orphans)); // a module has left since the last frame ended

// NULL for a null or stale handle.
static inline memory_allocator *memory_find(gft_allocator handle) {
    const uint32_t shelf = handle.index / MEMORY_SHELF_SIZE;
    if (!(handle.generation & 1) || shelf >= MEMORY_SHELVES || !directory->shelves[shelf].slots) {
        return NULL;
    }
    memory_allocator *slot = &directory->shelves[shelf].slots[handle.index % MEMORY_SHELF_SIZE];
    const uint32_t generation = atomic_load_explicit(&slot->generation, memory_order_acquire);
    return generation == handle.generation ? slot : NULL;
}

static inline const memory_kind *memory_kind_of(const memory_allocator *allocator) {
    static const memory_kind *const kinds[] = {
        [GFT_ALLOCATOR_HEAP] = &memory_heap_kind,
        [GFT_ALLOCATOR_POOL] = &memory_pool_kind,
        [GFT_ALLOCATOR_ARENA] = &memory_arena_kind,
        [GFT_ALLOCATOR_FRAME] = &memory_frame_kind,
    };
    return kinds[allocator->kind];
}

gft_allocator memory_create(const gft_allocator_desc *desc, gft_error *error);
gft_allocator memory_domain(const gft_allocator_desc *desc, gft_error *error);
void memory_destroy(gft_allocator handle);
// Turns the frame allocators, and destroys the allocators of modules that have left.
void memory_end_frame(void);
void memory_destroy_all(void);

#endif
