// What has happened to each module: told to the listeners, and kept for whoever asks later.
#ifndef MODULES_STATUS_H
#define MODULES_STATUS_H

#include "modules/module.h"

// Posts a gft_module_change, and announces it as news. `reason` may be NULL.
void status_tell(module *m, gft_module_event event, const char *reason);
// The same, from any thread.
void status_tell_fault(module *m, const char *reason, uintptr_t address);
// As in the host interface.
bool status_of(gft_module handle, gft_module_status *status);
bool status_link(gft_module handle, uint32_t index, gft_module_link *link);

#endif
