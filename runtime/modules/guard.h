// The one way into a module's code. A crash or an endless loop there is reported, marks the module
// as faulted, and makes the call return false.
#ifndef MODULES_GUARD_H
#define MODULES_GUARD_H

#include "modules/call.h"

// The main thread calls these first and last. `outbox` is published to modules in `gft_main`.
void guard_open(gft_outbox *outbox);
void guard_close(void);
// Every other thread that calls into modules calls these first and last.
void guard_enter_thread(void);
void guard_leave_thread(void);
// 0 turns the watchdog off.
void guard_set_watchdog(float seconds);
// Sets the module that counts as the caller outside every guarded call.
void guard_set_host(module *m);

// Calls `run` on behalf of `call->owner`. False if it crashed or the watchdog stopped it.
bool guard_run(const guard_call *call, void (*run)(void *context), void *context);
// The innermost call on this thread. Outside any, its owner is the host, which may be NULL.
guard_call guard_current(void);
// Tells the watchdog that this thread is waiting for another, not looping.
void guard_reset_watchdog(void);

#endif
