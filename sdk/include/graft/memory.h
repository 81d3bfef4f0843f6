// Allocators and domains, from the memory module. Containers, gft_new and gft_free take any of
// them.
#ifndef GRAFT_MEMORY_H
#define GRAFT_MEMORY_H

#include <graft/allocator.h>
#include <graft/log.h>
#include <graft/name.h>

// How an allocator manages its memory. A heap, a frame allocator and a page allocator are for any
// thread; each of the others is for one thread at a time.
GFT_ENUM(gft_allocator_kind,
    GFT_ALLOCATOR_HEAP,   // any size, freed in any order and from any thread
    GFT_ALLOCATOR_POOL,   // blocks up to one size, in constant time
    GFT_ALLOCATOR_ARENA,  // any size, all freed at once. Large blocks also go back one by one
    GFT_ALLOCATOR_FRAME,  // an arena for each worker, whose blocks last until the next frame ends
    GFT_ALLOCATOR_BUDDY,  // powers of two from 16 bytes, which split and merge
    GFT_ALLOCATOR_SLAB,   // objects of one type, which stay constructed while they are free
    GFT_ALLOCATOR_PAGES); // zeroed pages, straight from the system

// The domain of an allocator that names none. A domain is a name under which allocators are counted
// together, and which a set can give a budget.
#define GFT_DOMAIN_GENERAL "general"
// The domain of entities, and of what lasts as long as they do.
#define GFT_DOMAIN_WORLD "world"
// The domain of what is loaded from files.
#define GFT_DOMAIN_RESOURCES "resources"
// The domain of what lasts for a frame or a call.
#define GFT_DOMAIN_FRAME "frame"
// The domain of what only the timeline's history needs, such as earlier versions of edited files.
#define GFT_DOMAIN_HISTORY "history"

// Describes an allocator for gft_memory->create or gft_memory->domain. Zero is each member's
// default.
typedef struct gft_allocator_desc {
    uint32_t struct_size;
    gft_allocator_kind kind;
    const char *name;   // for reports; it is copied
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

// How much memory an allocator, a domain or a module uses.
typedef struct gft_allocator_usage {
    size_t live;          // bytes handed out and not yet freed
    size_t committed;     // bytes taken from the system
    size_t peak;          // of `live`
    size_t budget;        // the most that a domain may commit; 0 is no limit
    uint64_t allocations; // ever made
    uint64_t releases;    // blocks ever freed
    GFT_SPARE(2);
} gft_allocator_usage;

// How much memory one line of source code has allocated, as site tracking counts it.
typedef struct gft_site_usage {
    const char *site; // "FILE:LINE"; lives as long as the runtime
    size_t live;      // bytes handed out and not yet freed
    size_t peak;      // of `live`
    uint64_t allocations;
    GFT_SPARE(1);
} gft_site_usage;

// The usage of one domain or one module, from gft_memory->ledgers.
typedef struct gft_memory_ledger {
    const char *name; // interned
    bool is_module;   // false for a domain
    gft_allocator_usage usage;
} gft_memory_ledger;

// The totals of all domains at one moment, from which gft_memory->health works out its figures.
GFT_STRUCT(gft_memory_sample,
    (uint64_t, frame), // how many frames had ended
    (uint64_t, live), // bytes handed out and not yet freed
    (uint64_t, committed), // bytes taken from the system
    (uint64_t, allocated), // bytes ever handed out
    (uint64_t, allocations), // blocks ever handed out
    (uint64_t, large), // how many of those blocks were over 1 MiB
    (fixed(uint64_t, 2), spare));

// How many figures gft_memory->health writes.
enum { GFT_HEALTH_FIGURES = 3 };

// One measure of how well memory is used. A value above its limit is worth investigating.
GFT_STRUCT(gft_health_figure, (gft_name, name), (double, value), (double, limit));

// The constructor or the destructor of one object of a slab allocator. See gft_memory->slab_hooks.
typedef void (*gft_object_fn)(void *object);
// A cache of blocks of one size, for a tight loop. <graft/stock.h> defines it.
typedef struct gft_stock gft_stock;

// Allocators, their budgets and their statistics. A module gets it with `uses(memory)`.
GFT_INTERFACE(memory, 1,
    // The calling module's part of the shared heap. The handle never goes stale, and must not be
    // destroyed. Any module's part can free the blocks of any other's. Any thread.
    (gft_allocator, heap, (void)),
    // The calling module's part of the shared frame allocator, whose blocks last until the next
    // frame ends and need no freeing. The handle never goes stale, and must not be destroyed. Any
    // thread.
    (gft_allocator, frame, (void)),
    // Makes an allocator, which lasts until it is destroyed or its owner leaves the run. Null if
    // the descriptor is invalid or memory ran out. Any thread.
    (gft_allocator, create, (const gft_allocator_desc *desc, gft_error *error)),
    // The owner's allocator for the domain `desc->name`. The first call makes it, and the set may
    // choose its kind and block size. It lasts until it is destroyed or its owner leaves the run.
    // Null if there is no name, the descriptor is invalid or memory ran out. Any thread.
    (gft_allocator, domain, (const gft_allocator_desc *desc, gft_error *error)),
    // Frees the allocator and all its blocks; freeing one of them later does nothing. A null or
    // stale handle is ignored, and a shared allocator fails an assertion. Any thread, while no
    // other uses the allocator.
    (void, destroy, (gft_allocator allocator)),
    // Frees all the allocator's blocks, and keeps it usable. A null or stale handle is ignored. Any
    // thread, while no other uses the allocator.
    (void, reset, (gft_allocator allocator)),
    // Gives the allocator's unused memory back to the system now. Any thread, while no other uses
    // the allocator.
    (void, trim, (gft_allocator allocator)),

    // Allocates a block, which is not cleared. `alignment` is a power of two, or 0 for 16. `site`
    // is a GFT_SITE, which gft_allocate fills in, or NULL. NULL if memory or the budget ran out,
    // the size is 0 or impossible, or the allocator is null or stale. Call it on a thread that the
    // allocator's kind allows.
    (void *, allocate, (gft_allocator allocator, size_t size, size_t alignment, const char *site)),
    // Fills `blocks` with `count` blocks of one size, each of which is freed on its own.
    // `alignment` is a power of two, or 0 for 16, and `site` is a GFT_SITE or NULL. If it cannot
    // allocate them all, it keeps none and returns false. Call it on a thread that the allocator's
    // kind allows.
    (bool, allocate_batch, (gft_allocator allocator, size_t size, size_t alignment, void **blocks,
                            size_t count, const char *site)),
    // Frees a block. `size` and `alignment` must be those that it was allocated with. A NULL block
    // and a stale allocator are ignored. Call it on a thread that the allocator's kind allows.
    (void, release, (gft_allocator allocator, void *block, size_t size, size_t alignment)),
    // Changes the size of a block of the default alignment, and returns where it now is. With a
    // NULL block it allocates, and with a `size` of 0 it frees and returns NULL. On failure it
    // returns NULL, and the block stays as it was. Call it on a thread that the allocator's kind
    // allows.
    (void *, resize, (gft_allocator allocator, void *block, size_t old_size, size_t size,
                      const char *site)),
    // Internal to gft_stock_take: refills an empty stock, and returns one block, or NULL if memory
    // ran out.
    (void *, refill_stock, (gft_stock *stock, const char *site)),
    // Internal to gft_stock_give and gft_stock_empty: frees the stock's blocks, and then takes
    // `block`, which may be NULL.
    (void, spill_stock, (gft_stock *stock, void *block)),

    // Opens a scratch scope: an arena for this thread's use until `close_scratch`. Scopes may nest,
    // and close in any order. If memory ran out, every allocation from the result fails. Any
    // thread.
    (gft_allocator, open_scratch, (void)),
    // Closes a scope from `open_scratch`, which frees all its blocks and makes its handle stale. A
    // stale handle is ignored. Any thread.
    (void, close_scratch, (gft_allocator scratch)),

    // Gives a slab allocator a constructor and a destructor, either of which may be NULL. Its
    // objects start as zero, are constructed when their slab is made, and are destructed when that
    // is freed. From then on the allocator is for the main thread and frame jobs, and is destroyed
    // on the main thread. Another kind of allocator logs an error. Call it from `attach`.
    (void, slab_hooks, (gft_allocator slab, gft_object_fn construct, gft_object_fn destruct)),

    // The usage of an allocator; all zero if it is null or stale. That of a shared allocator is the
    // sum of all its parts. Any thread.
    (gft_allocator_usage, usage, (gft_allocator allocator)),
    // The usage of all the allocators in a domain; all zero if there is no such domain. Any thread.
    (gft_allocator_usage, domain_usage, (const char *domain)),
    // The usage of all the allocators that a module owns; all zero if it has never had one. Any
    // thread.
    (gft_allocator_usage, module_usage, (const char *module)),
    // Writes up to `capacity` allocation sites, the highest peak first, and returns how many it
    // wrote. There are none unless sites are tracked or counted. Any thread.
    (uint32_t, top_sites, (gft_site_usage *sites, uint32_t capacity)),
    // Logs the usage of every domain and module, and the top sites. Main thread.
    (void, report, (void)),
    // Writes the usage of up to `capacity` domains and modules, the domains first, and returns how
    // many it wrote. Any thread.
    (uint32_t, ledgers, (gft_memory_ledger *ledgers, uint32_t capacity)),
    // The live bytes of all allocators. It is quick, and exact to within 32 KiB for each allocator
    // and thread. Any thread.
    (size_t, live, (void)),
    // Writes the health figures for the time since `*since`, and then moves that up to now. Start
    // it as zero. Main thread.
    (void, health, (gft_memory_sample *since, gft_health_figure figures[GFT_HEALTH_FIGURES])),

    // Allocates a block of the default alignment, as `allocate` does, and clears it. gft_new uses
    // it. Call it on a thread that the allocator's kind allows.
    (void *, allocate_zeroed, (gft_allocator allocator, size_t size, const char *site)),
    // Frees a block of the default alignment, which is not NULL, as `release` does. `site` is a
    // GFT_SITE or NULL, and is named if the block is freed twice. gft_delete uses it. Call it on a
    // thread that the allocator's kind allows.
    (void, release_at, (gft_allocator allocator, void *block, size_t size, const char *site)),
    // Whether the handle names an allocator that has not been destroyed. Any thread.
    (bool, exists, (gft_allocator allocator)),
    // Counts an allocator and its blocks in another domain from here on, even past that one's
    // budget. If memory runs out, it stays where it is. Any thread, while no other uses the
    // allocator.
    (void, move_to_domain, (gft_allocator allocator, const char *domain)));

// Allocates an uncleared block, and records the caller's file and line for site tracking.
// `alignment` is a power of two, or 0 for 16. NULL on failure. See gft_memory->allocate.
#define gft_allocate(allocator, size, alignment) \
    gft_memory->allocate(allocator, size, alignment, GFT_SITE)

#endif
