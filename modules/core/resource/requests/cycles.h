// The uses between resources, which may never form a cycle.
#ifndef RESOURCE_CYCLES_H
#define RESOURCE_CYCLES_H

#include "../cache/cache.h"

// What a resource uses: while its loader runs, that is what the run has named so far.
resource_version *resource_version_of(gft_handle holder);
// Gives the holder a reference, unless that would close a cycle, which the error then spells out.
bool resource_add_use(gft_handle holder, uint64_t key, gft_handle used, gft_error *error);

#endif
