// What the runtime does with registrations as modules come, change and go.
#ifndef SERVICES_REGISTRY_H
#define SERVICES_REGISTRY_H

#include <graft/registry.h>

// Around an `attach`: marks the module's registrations, then drops those that were not made again.
void registry_mark(gft_module owner);
void registry_sweep(gft_module owner);
// Drops those that the module made, and those that were made with it.
void registry_drop(gft_module leaving);

// The provider's data follows an edit to its struct, as with gft_store.
bool registry_migrate(gft_module provider, const gft_type *from, const gft_type *to);
void registry_settle(bool succeeded);

// Before that, after a failed swap: what the new code registered again points to the old once more.
void registry_restore_functions(void);

// As `invoke`, but also while the owner is suspended.
bool registry_force(gft_registration registration, gft_invoke_fn call, void *context);

void registry_close(void);

#endif
