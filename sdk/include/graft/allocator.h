// The allocator handle, and the calls through which the SDK's containers use it.
#ifndef GRAFT_ALLOCATOR_H
#define GRAFT_ALLOCATOR_H

#include <graft/declare.h>
#include <graft/interface.h>

// A handle to an allocator. The null allocator is the runtime's own heap, which any thread may use.
// All others come from <graft/memory.h>, which says which threads may use each.
GFT_HANDLE(gft_allocator);

// Where in the source a block is asked for, as the string literal "FILE:LINE". Site tracking
// reports it.
#define GFT_SITE __FILE__ ":" GFT_QUOTE(__LINE__)

// The calls beneath every SDK container. Every module has `gft_alloc` without asking for it.
GFT_INTERFACE(alloc, 1,
    // Allocates a block (`block` is NULL), resizes it, or frees it (`size` is 0). `old_size` is the
    // size that the block has now. Blocks are aligned to 16 bytes, and new bytes are not cleared.
    // On failure it returns NULL and `block` stays as it was. `site` is a GFT_SITE, or NULL. Any
    // thread that may use the allocator.
    (void *, resize, (gft_allocator allocator, void *block, size_t old_size, size_t size,
                      const char *site)),
    // Allocates a block of `size` bytes, which is not 0, and clears it. NULL on failure. `site` is a
    // GFT_SITE, or NULL. Any thread that may use the allocator.
    (void *, allocate_zeroed, (gft_allocator allocator, size_t size, const char *site)),
    // Frees a block of `size` bytes, which is not NULL. `site` is a GFT_SITE, or NULL. Any thread
    // that may use the allocator.
    (void, release, (gft_allocator allocator, void *block, size_t size, const char *site)));

// Allocates `count` zeroed items of `Type`, for the caller to free with gft_delete. NULL if memory
// ran out, the size overflows or `count` is 0. Any thread that may use the allocator.
#define gft_new(allocator, Type, count) \
    ((Type *)gft_allocate_zeroed(allocator, count, sizeof(Type)))
// Frees what gft_new gave, with the same allocator and count; NULL is ignored. A development run
// reports a block that is freed a second time, and leaves it alone. Any thread that may use the
// allocator.
#define gft_delete(allocator, items, count) \
    gft_free_at(allocator, items, (count) * sizeof *(items), GFT_SITE)
// gft_allocate_zeroed(allocator, count, size) allocates `count` zeroed items of `size` bytes, for
// the caller to free with gft_free. NULL if memory ran out, or the total is 0 or overflows. Any
// thread that may use the allocator.
#define gft_allocate_zeroed(allocator, ...) gft_allocate_zeroed_at(allocator, __VA_ARGS__, GFT_SITE)

// Allocates `count` zeroed items of `size` bytes on behalf of `site`, a GFT_SITE or NULL. Free them
// with gft_free. NULL if memory ran out, or the total is 0 or overflows. Any thread that may use
// the allocator.
static inline void *gft_allocate_zeroed_at(gft_allocator allocator, size_t count, size_t size,
                                           const char *site) {
    if (count == 0 || size == 0 || count > SIZE_MAX / size) {
        return NULL;
    }
#ifdef __GNUC__
    // A few stores clear a small block of known size.
    if (__builtin_constant_p(count * size) && count * size <= 64) {
        void *block = gft_alloc->resize(allocator, NULL, 0, count * size, site);
        return block ? memset(block, 0, count * size) : NULL;
    }
#endif
    return gft_alloc->allocate_zeroed(allocator, count * size, site);
}

// Frees a block of `size` bytes; NULL is passed over. `site` is a GFT_SITE or NULL, and is named if
// the block is freed twice. Any thread that may use the allocator.
static inline void gft_free_at(gft_allocator allocator, void *block, size_t size,
                               const char *site) {
    if (block) {
        gft_alloc->release(allocator, block, size, site);
    }
}

// Frees a block of `size` bytes; NULL is passed over. Any thread that may use the allocator.
static inline void gft_free(gft_allocator allocator, void *block, size_t size) {
    gft_free_at(allocator, block, size, NULL);
}

#endif
