// Describes one call into a module's code, for the guard that makes it and for a fault's report.
#ifndef MODULES_CALL_H
#define MODULES_CALL_H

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

#endif
