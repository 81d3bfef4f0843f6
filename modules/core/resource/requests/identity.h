// Which entry a path means: there is one for each file, however the path is spelt.
#ifndef RESOURCE_IDENTITY_H
#define RESOURCE_IDENTITY_H

#include "../paths/paths.h"

typedef struct resource_identity {
    gft_handle handle; // null if the path is refused or memory ran out
    bool is_new;
    gft_error warning; // about the path's spelling, or empty
} resource_identity;

// With no type, the file's entry is whichever one a loader has taken.
gft_handle resource_find_any(const gft_type *type, uint64_t key);
bool resource_identify(resource_origin origin, const gft_type *type, const char *path,
                       resource_identity *identity, gft_error *error);

#endif
