// The check for double frees that a development run has. It moves no block and adds no guard, so a
// game's memory lies as it will in a bundle.
#ifndef MEMORY_FREES_H
#define MEMORY_FREES_H

#include "../base/state.h"

// False if memory ran out; `memory_frees_close` is then still to be called.
bool memory_frees_open(void);
void memory_frees_close(void);

// The rest are only for a run that `checks_frees`, on any thread. A site is a GFT_SITE or NULL.

// Notes a block that has been handed out. If memory runs out, the block merely goes unchecked.
void memory_note_block(const memory_allocator *allocator, const void *block, size_t size,
                       const char *site);
// Notes that a block is about to be freed. False, with an error in the log, if it is free already.
bool memory_note_free(const memory_allocator *allocator, const void *block, const char *site);
// False, with an error in the log, if the block has been freed.
bool memory_may_resize(const memory_allocator *allocator, const void *block, const char *site);

#endif
