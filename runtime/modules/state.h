// The memory of a module's state. Under a supervisor it ends at pages that cannot be reached, so a
// write past its end faults at once, and damages nothing else.
#ifndef MODULES_STATE_H
#define MODULES_STATE_H

#include "modules/module.h"

// State that holds its defaults, or NULL.
void *state_new(const gft_type *type);
// Frees what state_new gave, with its containers. NULL is accepted.
void state_delete(const gft_type *type, void *state);
// Whether the address is in the pages behind the module's state.
bool state_is_overrun_at(const module *m, uintptr_t address);

#endif
