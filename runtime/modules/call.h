// Describes one call into a module's code, for the guard that makes it and for a fault's report.
#ifndef MODULES_CALL_H
#define MODULES_CALL_H

#include "modules/module.h"

// How long the watchdog lets a call compute. A nested call gets at least its caller's time.
typedef enum guard_timeout { TIMEOUT_NORMAL, TIMEOUT_LONG, TIMEOUT_NONE } guard_timeout;

typedef struct guard_call {
    module *owner;
    const char *what; // the callback's name, for the report
    guard_timeout timeout;
    gft_error *failure; // receives gft_module_fail's reason; NULL where a call cannot fail
    const char *kind;   // of call, for the profile
} guard_call;

#endif
