// Swaps a built-in module for another copy of itself while the engine runs.
#ifndef TEST_SWAP_H
#define TEST_SWAP_H

#include "support/engine.h"

// Before the engine starts: puts the module in the sandbox, where the set finds it first.
void swap_prepare(const char *module);
// Changes that file, and runs frames until the module has been reloaded.
void swap_module(const char *module);

#endif
