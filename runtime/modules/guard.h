// The one way into a module's code. A crash or an endless loop there is reported, marks the module
// as faulted, and makes the call return false.
#ifndef MODULES_GUARD_H
#define MODULES_GUARD_H

#include "modules/module.h"

// How long the watchdog lets a call compute. A call is at least as patient as the one it is in.
typedef enum guard_patience { PATIENCE_USUAL, PATIENCE_LONG, PATIENCE_ENDLESS } guard_patience;

typedef struct guard_call {
    module *owner;
    const char *what; // the callback's name, for the report
    guard_patience patience;
    gft_error *failure; // receives gft_module_fail's reason; NULL where a call cannot fail
    const char *kind;   // of call, for the profile
} guard_call;

// First and last on the main thread, and likewise on every other that calls into modules.
void guard_open(void);
void guard_close(void);
void guard_enter_thread(void);
void guard_leave_thread(void);
// 0 turns the watchdog off.
void guard_set_watchdog(float seconds);
// Whom this thread stands for outside every call.
void guard_set_host(module *m);

bool guard_run(const guard_call *call, void (*run)(void *context), void *context);
// The innermost call on this thread. Outside any, its owner is the host, which may be NULL.
guard_call guard_current(void);
// Tells the watchdog that this thread is waiting for another, not looping.
void guard_reassure(void);

#endif
