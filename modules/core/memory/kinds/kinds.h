// The second layer: the seven kinds of allocator, a file each, and the table of functions that each
// provides.
#ifndef MEMORY_KINDS_H
#define MEMORY_KINDS_H

#include "../base/poison.h"

// The functions of one kind. Sizes include the guard, and sizes and alignments have been checked. A
// block is poisoned when a kind returns it, and when it is given back. The caller holds the
// allocator's lock if it has one, except for a worker's own thread cache in a frame allocator.
typedef struct memory_kind {
    const char *name;
    memory_path path;
    bool locks;
    bool has_thread_caches;
    bool keeps_values; // a new block's bytes mean something
    void *(*allocate)(memory_allocator *allocator, memory_thread_cache *thread, size_t size,
                      size_t alignment);
    // Frees every block, and leaves the allocator usable. With `keep`, it may keep their memory.
    void (*reset)(memory_allocator *allocator, bool keep);

    // The rest are optional. `open` makes what the kind needs beyond a zeroed allocator.
    bool (*open)(memory_allocator *allocator, gft_error *error);
    void (*close)(memory_allocator *allocator);
    void (*release)(memory_allocator *allocator, memory_thread_cache *thread, void *block,
                    size_t size, size_t alignment);
    // Writes at most `count` blocks more cheaply than one by one, and returns how many.
    size_t (*allocate_run)(memory_allocator *allocator, memory_thread_cache *thread, size_t size,
                           size_t alignment, void **blocks, size_t count);
    // Makes a block count as one of another size, if it can stay where it is.
    bool (*resize_in_place)(memory_allocator *allocator, void *block, size_t old_size, size_t size);
    void (*trim)(memory_allocator *allocator);
} memory_kind;

extern const memory_kind memory_heap_kind;
extern const memory_kind memory_pool_kind;
extern const memory_kind memory_arena_kind;
extern const memory_kind memory_frame_kind;
extern const memory_kind memory_buddy_kind;
extern const memory_kind memory_slab_kind;
extern const memory_kind memory_pages_kind;

enum { MEMORY_KINDS = GFT_ALLOCATOR_PAGES + 1 };

static inline const memory_kind *memory_kind_named(gft_allocator_kind kind) {
    static const memory_kind *const kinds[MEMORY_KINDS] = {
        [GFT_ALLOCATOR_HEAP] = &memory_heap_kind,   [GFT_ALLOCATOR_POOL] = &memory_pool_kind,
        [GFT_ALLOCATOR_ARENA] = &memory_arena_kind, [GFT_ALLOCATOR_FRAME] = &memory_frame_kind,
        [GFT_ALLOCATOR_BUDDY] = &memory_buddy_kind, [GFT_ALLOCATOR_SLAB] = &memory_slab_kind,
        [GFT_ALLOCATOR_PAGES] = &memory_pages_kind,
    };
    return kinds[kind];
}

static inline const memory_kind *memory_kind_of(const memory_allocator *allocator) {
    return memory_kind_named(allocator->kind);
}

// Larger blocks of an arena have a chunk each.
enum { MEMORY_LARGEST_ARENA_PIECE = 16 << 10 };

// A tracked frame allocator keeps its expired memory out of reach for this many frames.
enum { MEMORY_QUARANTINE = 16 };

// Frees what a frame allocator handed out in the frame before this one.
void memory_frame_flip(memory_allocator *frame);

// Works out a pool's or a slab's stride and alignment.
bool memory_fix_stride(memory_allocator *allocator, size_t largest, gft_error *error);
// Whether one of their blocks is big enough.
bool memory_fits_block(memory_allocator *allocator, void *block, size_t old_size, size_t size);

// Only for a pool that has no sanitizer or site tracking. The caller counts them.
void memory_pool_release_run(memory_allocator *pool, void *const *blocks, size_t count);

void memory_slab_hooks(gft_allocator slab, gft_object_fn construct, gft_object_fn destruct);

#endif
