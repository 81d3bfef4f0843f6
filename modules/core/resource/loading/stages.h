// Takes a run through its stages.
#ifndef RESOURCE_STAGES_H
#define RESOURCE_STAGES_H

#include "loading.h"

// Goes as far as the pace allows. True if the run has then been committed and closed.
bool resource_drive(resource_run *run, resource_pace pace);
// Starts the load that the entry is queued for. NULL, with the entry failed, if memory ran out.
resource_run *resource_begin_queued(gft_handle handle);
// Ends the entry's running and queued loads now. `pace` is not RESOURCE_BACKGROUND.
void resource_complete(gft_handle handle, resource_pace pace);

#endif
