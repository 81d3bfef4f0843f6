// Creates the runtime. The rest of its life is in <graft/runtime.h>.
#ifndef RUN_RUNTIME_H
#define RUN_RUNTIME_H

#include <graft/runtime.h>

// A hook that writes the set file for a run, in place of the one that `desc` names, and gives its
// path. It is called when the runtime's services work and no module has been started yet.
typedef bool (*runtime_set_writer)(const gft_runtime_desc *desc, gft_path *set, gft_error *error);

// Does the work of gft_runtime_create, from a complete descriptor. `write_set` may be NULL.
gft_runtime *runtime_create(const gft_runtime_desc *desc, runtime_set_writer write_set,
                            gft_error *error);

#endif
