// The modules that could be named in a set.
#ifndef SETS_CATALOG_H
#define SETS_CATALOG_H

#include "sets/set.h"

#include <graft/runtime.h>

// Loads each module that the set lists or has in its folders, in the order of their names, and
// shows it to `visit`.
void catalog_each_module(const module_set *set, gft_catalog_fn visit, void *context);

// Whether the module provides the interface of this name.
bool catalog_provides(const gft_module_desc *module, const char *interface);
// A module in the set's folders that provides the interface; empty if there is none.
gft_name catalog_provider(const module_set *set, const char *interface);

#endif
