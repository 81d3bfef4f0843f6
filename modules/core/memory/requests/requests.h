// The fourth layer: allocating, freeing and resizing blocks. Each of its files calls only those
// that are listed before it here.
#ifndef MEMORY_REQUESTS_H
#define MEMORY_REQUESTS_H

#include "../kinds/heap.h"
#include "../tracking/tracking.h"

#ifdef __GNUC__
#define PREFETCH(address) __builtin_prefetch(address, 1)
#else
#define PREFETCH(address) (void)(address)
#endif

// Whether a request is small enough for a size class, and of the default alignment.
static inline bool is_ordinary(size_t size, size_t alignment) {
    return size - 1 < MEMORY_LARGEST_CLASS && (alignment & ~(size_t)MEMORY_ALIGNMENT) == 0;
}

// slow_path.c, which can serve any request

// `allocator` may be NULL.
void *memory_allocate_slowly(memory_allocator *allocator, size_t size, size_t alignment,
                             const char *site);
void memory_release_slowly(memory_allocator *allocator, void *block, size_t size, size_t alignment);
// Writes at most `count` blocks, and returns how many; 0 if they are to be had only one by one.
size_t memory_allocate_run(gft_allocator handle, size_t size, size_t alignment, void **blocks,
                           size_t count, const char *site);
// Counts every block of the allocator as freed.
void memory_count_all_freed(memory_allocator *allocator);
void memory_reset(gft_allocator handle);
void memory_trim(gft_allocator handle);

// fast_path.c, which serves the ordinary requests and passes on the rest

void *memory_allocate_from(gft_allocator handle, size_t size, size_t alignment, const char *site);
// `site` is where it is asked for, or NULL.
void memory_release_to(gft_allocator handle, void *block, size_t size, size_t alignment,
                       const char *site);
void memory_release_run(gft_allocator handle, size_t size, void *const *blocks, size_t count);

// resize.c

// `block` is not NULL, and `size` is not 0.
void *memory_resize_block(gft_allocator handle, void *block, size_t old_size, size_t size,
                          const char *site);

// shortcut.c and batches.c: the calls of <graft/memory.h>

void *memory_allocate(gft_allocator handle, size_t size, size_t alignment, const char *site);
void *memory_allocate_zeroed(gft_allocator handle, size_t size, const char *site);
void memory_release(gft_allocator handle, void *block, size_t size, size_t alignment);
void memory_release_at(gft_allocator handle, void *block, size_t size, const char *site);
void *memory_resize(gft_allocator handle, void *block, size_t old_size, size_t size,
                    const char *site);
bool memory_allocate_batch(gft_allocator handle, size_t size, size_t alignment, void **blocks,
                           size_t count, const char *site);
void *memory_refill_stock(gft_stock *stock, const char *site);
void memory_spill_stock(gft_stock *stock, void *block);

#endif
