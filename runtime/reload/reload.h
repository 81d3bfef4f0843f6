// Decides when new builds are swapped in, and what follows a fault. Between frames.
#ifndef RELOAD_RELOAD_H
#define RELOAD_RELOAD_H

#include "reload/swap.h"

// Loads the module's library again, to wait for the next reload_apply.
void reload_offer(module *m);
// Has the builds that are waiting tried again, since something they waited for may have changed.
void reload_retry(void);
// Whether reload_apply has builds to try.
bool reload_is_pending(void);
// Swaps in the builds that can be. True if any was.
bool reload_apply(void);

// Either may be NULL.
typedef struct reload_hooks {
    void (*before_swap)(void);
    void (*after_failed_swap)(void); // whose `attach` may have done half of its work
} reload_hooks;
void reload_set_hooks(reload_hooks given);

// Takes the module back to its previous build, with those that must go with it. False if it has
// none, or that cannot be done.
bool reload_roll_back(module *m, swap_purpose purpose);
// Rolls the module back with its current data, or else suspends it.
void reload_recover_module(module *m);
// Does so to each module that has faulted.
void reload_recover(void);

// Swaps in each module's `planned` build, to which the caller holds a reference, and says nothing
// of it. The plan is then cleared.
bool reload_exchange(gft_error *error);

#endif
