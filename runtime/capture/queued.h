// Which queued events belong to a capture. The others stay in the queue whatever is restored. Main
// thread.
#ifndef CAPTURE_QUEUED_H
#define CAPTURE_QUEUED_H

#include "capture/capture.h"

// Whether a save or a snapshot may hold events of this type.
bool queued_is_world_event(const gft_type *type);
// Both give false if memory ran out.
bool queued_capture(capture *c);
bool queued_restore(const capture *c);

#endif
