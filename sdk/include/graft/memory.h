// Allocators, from the memory module. Containers, gft_new and gft_free take any of them.
#ifndef GRAFT_MEMORY_H
#define GRAFT_MEMORY_H

#include <graft/allocator.h>
#include <graft/log.h>

GFT_ENUM(gft_allocator_kind,
    GFT_ALLOCATOR_HEAP,   // any size, freed in any order, from any thread
    GFT_ALLOCATOR_POOL,   // blocks up to one size, in constant time; one thread at a time
    GFT_ALLOCATOR_ARENA,  // any size, all freed at once; one thread at a time. Large blocks can
                          // also be resized and freed one by one
    GFT_ALLOCATOR_FRAME); // an arena for each worker, whose blocks last until the next frame ends

// A domain is a name under which allocators are counted together, and which a set can give a
// budget.
#define GFT_DOMAIN_GENERAL "general"
#define GFT_DOMAIN_WORLD "world"         // entities, and what lasts as long as they do
#define GFT_DOMAIN_RESOURCES "resources" // what is loaded from files
#define GFT_DOMAIN_FRAME "frame"         // what lasts for a frame or a call

typedef struct gft_allocator_desc {
    uint32_t size;
    const char *name;
    gft_allocator_kind kind;
    size_t block_size;  // of a pool
    gft_module owner;   // null is the calling module; a provider that serves a call passes gft_self
    const char *domain; // NULL is GFT_DOMAIN_GENERAL
} gft_allocator_desc;

typedef struct gft_allocator_usage {
    size_t live;      // bytes handed out and not yet freed
    size_t committed; // bytes taken from the system
} gft_allocator_usage;

// Running out of memory, an impossible size and a stale allocator all give NULL.
GFT_INTERFACE(memory, 1,
    // The shared heap and the shared frame allocator. Any thread.
    (gft_allocator, heap, (void)),
    (gft_allocator, frame, (void)),
    // An allocator that goes when its owner leaves the run; null on failure. Any thread.
    (gft_allocator, create, (const gft_allocator_desc *desc, gft_error *error)),
    // Frees every block. Freeing one of them later does nothing.
    (void, destroy, (gft_allocator allocator)),
    // Frees every block and keeps the allocator.
    (void, reset, (gft_allocator allocator)),
    // `alignment` is a power of two, or 0 for 16. The block is not cleared. A pool serves only
    // alignments up to 64 that divide its block size.
    (void *, allocate, (gft_allocator allocator, size_t size, size_t alignment)),
    // `size` and `alignment` are those it was allocated with.
    (void, release, (gft_allocator allocator, void *block, size_t size, size_t alignment)),
    // As gft_alloc->resize_at, for blocks of the default alignment.
    (void *, resize, (gft_allocator allocator, void *block, size_t old_size, size_t size,
                      const char *site)),
    (gft_allocator_usage, usage, (gft_allocator allocator)),
    // The owner's allocator for the domain `desc->name`, created the first time. Any thread.
    (gft_allocator, domain, (const gft_allocator_desc *desc, gft_error *error)));

#endif
