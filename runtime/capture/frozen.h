// Frozen values: deep copies whose containers are on libc's heap, and yet still name their own
// allocators. So history takes nothing from a game's budgets, and outlives its arenas.
#ifndef CAPTURE_FROZEN_H
#define CAPTURE_FROZEN_H

#include <graft/allocator.h>
#include <graft/types.h>

// Copies into uninitialised memory, and adds what the containers take to `bytes`. False, with
// nothing to release, if memory ran out.
bool frozen_copy(const gft_type *type, void *out, const void *in, size_t count, size_t *bytes);
void frozen_release(const gft_type *type, void *values, size_t count);

typedef gft_allocator (*allocator_map_fn)(gft_allocator allocator, void *context);
// Replaces the allocator that each container names, at any depth.
void frozen_map_allocators(const gft_type *type, void *values, size_t count, allocator_map_fn map,
                           void *context);
// Has containers whose allocators have been destroyed name the runtime's heap instead.
void frozen_forget_lost_allocators(const gft_type *type, void *values, size_t count);

#endif
