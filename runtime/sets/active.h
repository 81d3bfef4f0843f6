// The set that is in force in this run. Main thread, and parallel loops for reading.
#ifndef SETS_ACTIVE_H
#define SETS_ACTIVE_H

#include "sets/set.h"

// It is empty until a set has been read.
const module_set *active_set(void);
// Frees the active set, and takes over `next` in its place.
void active_set_replace(module_set next);

// Takes over a saved set that cannot be applied until one of its libraries has been built.
void active_set_await(module_set next);

#endif
