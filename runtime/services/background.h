// Background jobs. Main thread. <graft/jobs.h> gives the contracts.
#ifndef SERVICES_BACKGROUND_H
#define SERVICES_BACKGROUND_H

#include "modules/module.h"

#include <graft/registry.h>

// Threads are started as jobs need them, up to this many.
void background_open(uint32_t threads);
void background_close(void);

gft_job background_start(void (*run)(void *data), void *data);
// A job that runs on behalf of `owner`, with a copy of a registration's functions.
gft_job background_invoke(module *owner, const char *name, const gft_function *functions,
                          gft_invoke_fn call, void *context);
bool background_finished(gft_job handle);
void background_wait(gft_job handle);

// With no thread to do so, runs the jobs that are waiting.
void background_pump(void);
// Whether the module has jobs that have not ended. NULL stands for any module.
bool background_busy(const module *owner);
// Waits until the module has no jobs. NULL stands for every module.
void background_drain(const module *owner);

#endif
