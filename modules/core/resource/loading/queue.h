// The loads that go on from frame to frame.
#ifndef RESOURCE_QUEUE_H
#define RESOURCE_QUEUE_H

#include "../cache/cache.h"

// Has the resource loaded in the background; an embedded one, with the file that it lies in.
void resource_enqueue(gft_handle handle, resource_occasion occasion);
// Does one frame's share of the loads.
void resource_pump(void);
// Puts the loads that have begun back in the queue, because code that they rely on is changing.
// With `wait`, nothing is left of their runs.
void resource_restart_loads(bool wait);

// As in the interface.
gft_resource_progress resource_progress(void);

#endif
