// The allocator handle, and the one call through which the SDK's containers use it.
#ifndef GRAFT_ALLOCATOR_H
#define GRAFT_ALLOCATOR_H

#include <graft/declare.h>
#include <graft/interface.h>

// The null allocator is the runtime's own heap. All others come from <graft/memory.h>.
GFT_HANDLE(gft_allocator);

// Where in the source a block is asked for, as "FILE:LINE". Site tracking reports it.
#define GFT_SITE __FILE__ ":" GFT_QUOTE(__LINE__)

// Bound in every module. Any thread that may use the allocator.
GFT_INTERFACE(alloc, 1,
    // Allocates (`block` is NULL), resizes, or frees (`size` is 0). Blocks are aligned to 16 bytes,
    // and new bytes are not cleared. On failure it returns NULL and `block` stays as it was.
    // `site` is a GFT_SITE, or NULL.
    (void *, resize, (gft_allocator allocator, void *block, size_t old_size, size_t size,
                      const char *site)));

// `count` zeroed items, or NULL if memory ran out, the size overflows or `count` is 0.
#define gft_new(allocator, Type, count) \
    ((Type *)gft_allocate_zeroed(allocator, count, sizeof(Type)))
// Frees what gft_new gave; NULL is passed over. A development run reports a block that is freed a
// second time, and leaves it alone.
#define gft_delete(allocator, items, count) \
    gft_free_at(allocator, items, (count) * sizeof *(items), GFT_SITE)
#define gft_allocate_zeroed(allocator, ...) gft_allocate_zeroed_at(allocator, __VA_ARGS__, GFT_SITE)

static inline void *gft_allocate_zeroed_at(gft_allocator allocator, size_t count, size_t size,
                                           const char *site) {
    if (count == 0 || size == 0 || count > SIZE_MAX / size) {
        return NULL;
    }
    void *block = gft_alloc->resize(allocator, NULL, 0, count * size, site);
    return block ? memset(block, 0, count * size) : NULL;
}

// Frees a block of `size` bytes; NULL is passed over. `site` is a GFT_SITE or NULL, and is named if
// the block is freed twice. Any thread that may use the allocator.
static inline void gft_free_at(gft_allocator allocator, void *block, size_t size,
                               const char *site) {
    if (block) {
        gft_alloc->resize(allocator, block, size, 0, site);
    }
}

// Frees a block of `size` bytes; NULL is passed over. Any thread that may use the allocator.
static inline void gft_free(gft_allocator allocator, void *block, size_t size) {
    gft_free_at(allocator, block, size, NULL);
}

#endif
