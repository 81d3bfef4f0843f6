// Reports what happens to each module as events, and keeps it for gft_host->module_status.
#ifndef MODULES_STATUS_H
#define MODULES_STATUS_H

#include "modules/module.h"

// Posts a gft_module_change, and announces it as news. `reason` may be NULL.
void status_report(module *m, gft_module_event event, const char *reason);
// Reports GFT_MODULE_FAULTED, with the address that the fault touched or 0. Any thread.
void status_report_fault(module *m, const char *reason, uintptr_t address);
// Implements gft_host->module_status.
bool status_of(gft_module handle, gft_module_status *status);
// Implements gft_host->module_link.
bool status_link(gft_module handle, uint32_t index, gft_module_link *link);

#endif
