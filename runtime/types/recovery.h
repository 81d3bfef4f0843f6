// Brings back into a migrated value what earlier migrations took from it.
#ifndef TYPES_RECOVERY_H
#define TYPES_RECOVERY_H

#include "types/fields.h"

// A value's past: first the value as it is now, and then, for each migration from the newest to
// the oldest, the value that it left and the value that it found. So `count` is odd.
typedef struct history {
    const field_view *versions;
    uint32_t count;
} history;

typedef struct recovery {
    bool changed; // something has been brought back
    bool failed;  // memory ran out
} recovery;

// `out` is a struct that has been converted from the first version. This converts one of its
// fields again, from as far back as each part can be followed without the game having changed it.
void recover_field(recovery *result, field_view out, const gft_field *field, history past);

#endif
