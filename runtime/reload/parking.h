// Keeps the data of modules that have been taken out of the set, for when they are put back.
#ifndef RELOAD_PARKING_H
#define RELOAD_PARKING_H

#include "modules/module.h"

// Copies the module's state, and has the providers copy what it owns. Before its `shutdown`.
void parking_leave(const module *m);
// Tells the providers if the module, whose `init` comes next, was parked.
void parking_arrive(const module *m);
// Restores what was parked under the module's name, in place of what its `init` has made.
void parking_start(const module *m);

bool parking_holds(gft_name name);
// Frees what is parked under the name, or with an empty one under every name.
void parking_discard(gft_name name);

#endif
