// The set in which one library is tried out.
#ifndef TOOLS_TRIAL_H
#define TOOLS_TRIAL_H

#include <graft/path.h>

// Writes it to the run's folder. It extends the graft.json beside or above the library, without its
// tools, if that lists the module; and otherwise `base`, with providers of all that the module
// needs. Exports that the library should not have are warnings.
bool trial_write_set(const char *library, const char *base, gft_path *set, gft_error *error);

#endif
