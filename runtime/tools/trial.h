// The set in which one library is tried out.
#ifndef TOOLS_TRIAL_H
#define TOOLS_TRIAL_H

#include <graft/runtime.h>

// Writes a set for `desc->library` to the run's folder. If a graft.json beside or above the library
// lists the module, the set extends that, without its tools. Otherwise it extends `desc->set`, and
// adds providers of all that the module needs. Needless exports are logged as warnings.
bool trial_write_set(const gft_runtime_desc *desc, gft_path *set, gft_error *error);

#endif
