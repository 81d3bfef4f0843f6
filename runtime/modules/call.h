// Describes one call into a module's code, for the guard that makes it and for a fault's report.
#ifndef MODULES_CALL_H
#define MODULES_CALL_H

#include "modules/module.h"

typedef struct guard_call {
    module *owner;
    const char *what; // the callback's name, for the report
    guard_timeout timeout;
    gft_error *failure; // receives gft_module_fail's reason; NULL where a call cannot fail
    const char *kind;   // of call, for the profile
    bool is_registered; // a loader or a command, say, as opposed to `init` or a migration
} guard_call;

// Work on a file, in which a fault may be the file's doing: see gft_host->attempt.
typedef struct file_attempt {
    const char *file; // NULL if it is not known
    uint64_t key;     // of the file's version and the module's build; 0 with no supervisor
    gft_error *error;
} file_attempt;

#endif
