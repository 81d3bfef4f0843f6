// Runs the frames that make history, and decides when to take keyframes. Between frames.
#ifndef TIMELINE_RECORDER_H
#define TIMELINE_RECORDER_H

#include "base/repeats.h"
#include "timeline/history.h"

// The most bytes that history may take; 0 if the set asks for none.
size_t recorder_budget(void);
// Frees history, and the memory that is kept for it, until a keyframe is next taken.
void recorder_stop(void);
// Takes a keyframe of the present place, which must be the last that has one, unless it has one
// already. The first begins history. False if there is none to be had.
bool recorder_take_keyframe(void);
// Whether another keyframe can be taken without costing much of history.
bool recorder_has_room(void);
// Runs the next frame in this era, and writes its record, in place of any that it has. If a fault
// does not cut it short, a keyframe may follow.
void recorder_run_frame(frame_kind kind, era *e);
// Says that the frame which is running, or else the next, is changed from outside.
void recorder_disturb(void);
// If the game has been changed since its last frame ended, as a program that embeds the runtime may
// do, that counts as the last frame's, and the present place gets a new keyframe.
void recorder_follow_edits(void);
// Says that files have changed, of which the game may hear in the next frame.
void recorder_note_file_changes(void);
// Whether the game has memory that no capture holds.
bool recorder_found_pointers(void);
void recorder_close(void);

#endif
