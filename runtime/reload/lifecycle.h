// Takes modules through `init`, `attach`, `detach` and `shutdown`.
#ifndef RELOAD_LIFECYCLE_H
#define RELOAD_LIFECYCLE_H

#include "modules/module.h"

// Starts or attaches, in order, each module that lacks it and whose providers run. One that crashes
// is suspended. So is one that fails, unless `error` is given: then the failure ends the call.
bool lifecycle_resume(gft_error *error);

// Calls `attach`, having marked the module's registrations; registry_sweep completes it.
bool lifecycle_attach(module *m, gft_error *error);
void lifecycle_detach(module *m);
// Undoes the start, if there was one. While the run goes on, the others are told at once.
void lifecycle_stop(module *m, bool run_goes_on);

// Detaches the module, gives it these settings, which it takes over, and attaches it again.
void lifecycle_replace_settings(module *m, void *settings);
// Counts the times that any module has attached, detached or stopped.
uint64_t lifecycle_revision(void);

// Stops running the module, and those that need it, until its next build.
void lifecycle_suspend(module *m);
// Works out which modules can run, and binds every module's pointers accordingly.
void lifecycle_refresh(void);

#endif
