// Decides when new builds are swapped in, and what follows a fault. Between frames.
#ifndef RELOAD_RELOAD_H
#define RELOAD_RELOAD_H

#include "modules/module.h"

// Loads the module's library again, to wait for the next reload_apply.
void reload_offer(module *m);
// Has the builds that are waiting tried again, since something they waited for may have changed.
void reload_retry(void);
// Swaps in the builds that can be. True if any was.
bool reload_apply(void);

// Rolls back or suspends each module that has faulted.
void reload_recover(void);

#endif
