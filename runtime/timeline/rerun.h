// Moves the game to another place of its history, by restoring a keyframe and running frames again.
// Between frames.
#ifndef TIMELINE_RERUN_H
#define TIMELINE_RERUN_H

#include "timeline/history.h"

// Lays a capture of a place over the game, and moves the journal there. With an era, the builds
// and the content go back too; without, they stay as they are. A failure is logged.
bool rerun_restore(const capture *taken, era *e, journal_position journal);
bool rerun_restore_keyframe(const keyframe *k);
// Begins the frame at the present place as it was recorded, for frame_step and frame_end to go on
// with.
void rerun_begin_frame(void);
// Runs the frames up to the place. False if a fault has stopped it.
bool rerun_until(uint64_t place);
// A capture of the game as it is, or NULL.
capture *rerun_capture(void);

#endif
