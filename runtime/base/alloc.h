// Routes allocators other than the null one to the memory module.
#ifndef BASE_ALLOC_H
#define BASE_ALLOC_H

#include <graft/memory.h>

// The runtime's table for the memory interface while someone provides it, and NULL otherwise.
void alloc_route(const gft_memory_api *memory);
// Whether the allocator is the null one, or one that has not been destroyed.
bool alloc_exists(gft_allocator allocator);
// Turns the null allocator's check for double frees on or off, and frees the blocks that it holds.
void alloc_check_frees(bool check);

#endif
