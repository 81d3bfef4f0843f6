// The builds that the supervisor knows of, and those that a new process begins with. Main thread.
#ifndef MODULES_SUCCESSION_H
#define MODULES_SUCCESSION_H

#include "modules/module.h"

// Loads a module that joins the run from its library at `path`. While a process goes on from a lost
// one, it gets the builds that the supervisor has chosen. Errors give the cause alone.
module *succession_load(gft_name path, gft_name name, gft_error *error);
// Where an earlier process had the module's library, which a failed build may have removed. Empty
// unless this process is about to go on from there.
gft_name succession_former_path(gft_name name);
// Whether the module's build has ended an earlier process as it started.
bool succession_keeps_suspended(const module *m);
// Whether the module's library holds a build that is neither running nor known to be bad.
bool succession_has_newer_build(const module *m);
// Records that the module has been given a new build.
void succession_note_swap(const module *m);
// Records that the module is back on its previous build.
void succession_note_rollback(const module *m);
// Records what has become of the builds that were offered, and ages the new ones by this many
// nanoseconds. Only a supervised run calls it, between frames.
void succession_record(uint64_t elapsed);

#endif
