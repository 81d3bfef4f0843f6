// What the runtime does with registrations as modules come, change and go.
#ifndef SERVICES_REGISTRY_H
#define SERVICES_REGISTRY_H

#include "modules/call.h"

#include <graft/registry.h>

// Before an `attach`: marks the module's registrations. Making one again clears its mark.
void registry_mark(gft_module owner);
// After an `attach`: drops the module's registrations that are still marked.
void registry_sweep(gft_module owner);
// Drops those that the module made, and those that were made with it.
void registry_drop(gft_module leaving);

// The provider's data follows an edit to its struct, as with gft_store.
bool registry_migrate(gft_module provider, const gft_type *from, const gft_type *to);
// Keeps the migrated data, or goes back to the old data.
void registry_end_migration(bool succeeded);

// After a failed swap, points what the new code registered again back to the old code.
void registry_restore_functions(void);

// As `invoke`, but also while the owner is suspended.
bool registry_invoke_even_if_suspended(gft_registration registration, gft_invoke_fn call,
                                       void *context);

// For a caller that brings its own guard: the registration's first function, and how to describe a
// call of it. NULL if `invoke` would refuse.
gft_function registry_prepare_call(gft_registration registration, guard_call *call);

void registry_close(void);

#endif
