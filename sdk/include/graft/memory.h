// Allocators and domains, from the memory module. Containers, gft_new and gft_free take any of
// them.
#ifndef GRAFT_MEMORY_H
#define GRAFT_MEMORY_H

#include <graft/allocator.h>
#include <graft/log.h>
#include <graft/name.h>

// Heap, frame and pages are for any thread; the others for one thread at a time.
GFT_ENUM(gft_allocator_kind,
    GFT_ALLOCATOR_HEAP,   // any size, freed in any order and from any thread
    GFT_ALLOCATOR_POOL,   // blocks up to one size, in constant time
    GFT_ALLOCATOR_ARENA,  // any size, all freed at once. Large blocks also go back one by one
    GFT_ALLOCATOR_FRAME,  // an arena for each worker, whose blocks last until the next frame ends
    GFT_ALLOCATOR_BUDDY,  // powers of two from 16 bytes, which split and merge
    GFT_ALLOCATOR_SLAB,   // objects of one type, which stay constructed while they are free
    GFT_ALLOCATOR_PAGES); // zeroed pages, straight from the system

// A domain is a name under which allocators are counted together, and which a set can give a
// budget.
#define GFT_DOMAIN_GENERAL "general"
#define GFT_DOMAIN_WORLD "world"         // entities, and what lasts as long as they do
#define GFT_DOMAIN_RESOURCES "resources" // what is loaded from files
#define GFT_DOMAIN_FRAME "frame"         // what lasts for a frame or a call

typedef struct gft_allocator_desc {
    uint32_t struct_size;
    gft_allocator_kind kind;
    const char *name;
    const char *domain; // NULL is GFT_DOMAIN_GENERAL
    // Pool and slab: a block's size. Buddy: the size that it splits, 1 MiB if 0. Pages: the address
    // space reserved for each block, within which `resize` never moves it.
    size_t block_size;
    size_t alignment; // of every block of a pool or a slab, if more than its size gives
    gft_module owner; // null is the calling module; a provider that serves a call passes gft_self
    bool huge_pages;  // pages: align to 2 MiB, and ask the system for pages of that size
    bool freed_whole; // its blocks are meant to go with it, so they are no leak
} gft_allocator_desc;
GFT_DESCRIPTOR(gft_allocator_desc, freed_whole);

// Of an allocator, a domain or a module.
typedef struct gft_allocator_usage {
    size_t live;          // bytes handed out and not yet freed
    size_t committed;     // bytes taken from the system
    size_t peak;          // of `live`
    size_t budget;        // the most that a domain may commit; 0 is no limit
    uint64_t allocations; // ever made
    uint64_t releases;
    GFT_SPARE(2);
} gft_allocator_usage;

typedef struct gft_site_usage {
    const char *site; // "FILE:LINE"; lives as long as the runtime
    size_t live;
    size_t peak;
    uint64_t allocations;
    GFT_SPARE(1);
} gft_site_usage;

// A domain's or a module's usage.
typedef struct gft_memory_ledger {
    const char *name; // interned
    bool is_module;
    gft_allocator_usage usage;
} gft_memory_ledger;

// The totals that health figures are worked out from.
GFT_STRUCT(gft_memory_sample,
    (uint64_t, frame),
    (uint64_t, live),
    (uint64_t, committed),
    (uint64_t, allocated),
    (uint64_t, allocations),
    (uint64_t, large),
    (fixed(uint64_t, 2), spare));

enum { GFT_HEALTH_FIGURES = 3 };

// Above its limit, a value is worth a look.
GFT_STRUCT(gft_health_figure, (gft_name, name), (double, value), (double, limit));

typedef void (*gft_object_fn)(void *object);
typedef struct gft_stock gft_stock;

// Running out of memory or of budget, an impossible size and a stale allocator all give NULL.
// A call on an allocator is for the threads that its kind allows.
GFT_INTERFACE(memory, 1,
    // The calling module's part of the shared heap and of the shared frame allocator. The handles
    // never go stale, and any part frees the blocks of any other. Any thread.
    (gft_allocator, heap, (void)),
    (gft_allocator, frame, (void)),
    // An allocator that goes when its owner leaves the run; null on failure. Any thread.
    (gft_allocator, create, (const gft_allocator_desc *desc, gft_error *error)),
    // The owner's allocator for the domain `desc->name`, created the first time. Any thread.
    (gft_allocator, domain, (const gft_allocator_desc *desc, gft_error *error)),
    // Frees every block. Freeing one of them later does nothing.
    (void, destroy, (gft_allocator allocator)),
    // Frees every block and keeps the allocator. This and `trim` need the allocator to themselves.
    (void, reset, (gft_allocator allocator)),
    // Gives unused memory back to the system now.
    (void, trim, (gft_allocator allocator)),

    // `alignment` is a power of two, or 0 for 16. The block is not cleared. `site` is a GFT_SITE,
    // which gft_allocate fills in, or NULL.
    (void *, allocate, (gft_allocator allocator, size_t size, size_t alignment, const char *site)),
    // Fills `blocks` with `count` of them, each freed on its own; or takes none and returns false.
    (bool, allocate_batch, (gft_allocator allocator, size_t size, size_t alignment, void **blocks,
                            size_t count, const char *site)),
    // `size` and `alignment` are those it was allocated with.
    (void, release, (gft_allocator allocator, void *block, size_t size, size_t alignment)),
    // As gft_alloc->resize, for blocks of the default alignment.
    (void *, resize, (gft_allocator allocator, void *block, size_t old_size, size_t size,
                      const char *site)),
    // The slow halves of <graft/stock.h>.
    (void *, refill_stock, (gft_stock *stock, const char *site)),
    (void, spill_stock, (gft_stock *stock, void *block)),

    // An arena for this thread's use until it is closed, which frees its blocks. Scopes may nest,
    // and close in any order. Any thread.
    (gft_allocator, open_scratch, (void)),
    (void, close_scratch, (gft_allocator scratch)),

    // A slab's objects start as zero, are constructed when their slab is made, and are destructed
    // when it goes. Either function may be NULL. Call from `attach`. The slab is from then on for
    // the main thread and frame jobs, and is destroyed on the main thread.
    (void, slab_hooks, (gft_allocator slab, gft_object_fn construct, gft_object_fn destruct)),

    // All zero for what does not exist. The usage of a shared allocator is that of all its parts.
    // Any thread.
    (gft_allocator_usage, usage, (gft_allocator allocator)),
    (gft_allocator_usage, domain_usage, (const char *domain)),
    (gft_allocator_usage, module_usage, (const char *module)),
    // With site tracking, writes the sites of the highest peaks first, and returns how many.
    (uint32_t, top_sites, (gft_site_usage *sites, uint32_t capacity)),
    // Logs every domain's and module's usage, and the top sites. Main thread.
    (void, report, (void)),
    // Writes up to `capacity` ledgers, the domains' first, and returns how many it wrote.
    (uint32_t, ledgers, (gft_memory_ledger *ledgers, uint32_t capacity)),
    // All live bytes, quickly, and to within 32 KiB for each allocator and thread.
    (size_t, live, (void)),
    // The figures for the time since `*since`, which starts as zero and is moved up to now.
    (void, health, (gft_memory_sample *since, gft_health_figure figures[GFT_HEALTH_FIGURES])));

#define gft_allocate(allocator, size, alignment) \
    gft_memory->allocate(allocator, size, alignment, GFT_SITE)

#endif
