// A cache of the large mappings that arenas have freed, each kept for a short while. Touching fresh
// pages costs more than loading a model into them, and one load is often followed by another.
#ifndef MEMORY_SPARES_H
#define MEMORY_SPARES_H

#include "state.h"

// These are for any thread, and count in no account.

// False if the mapping is not wanted.
bool memory_spares_keep(memory_spare mapping);
// One of `size` bytes or a little more, and at most `most`. Its `base` is NULL if there is none.
memory_spare memory_spares_take(size_t size, size_t most);
// Unmaps those that have waited long enough, or all of them.
void memory_spares_drop(bool all);

#endif
