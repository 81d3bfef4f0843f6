// The snapshots that modules hold. Those of the game are part of its state: a keyframe has them,
// and a seek brings them back. Those of tools stay as they are. Main thread.
#ifndef CAPTURE_SNAPSHOTS_H
#define CAPTURE_SNAPSHOTS_H

#include "capture/capture.h"

// Takes over the reference. Null, with that released, if memory ran out.
gft_snapshot snapshots_add(capture *taken, const module *owner);
// NULL for a null or stale handle.
capture *snapshots_get(gft_snapshot snapshot);
void snapshots_discard(gft_snapshot snapshot);
// Discards those of a module that is leaving.
void snapshots_drop(const module *owner);

// Copy the game's snapshots into a keyframe, and back. False if memory ran out.
bool snapshots_capture(capture *keyframe);
bool snapshots_restore(const capture *keyframe);
void snapshots_close(void);

#endif
