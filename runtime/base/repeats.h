// Keeps what a frame has said, in the log or the events file, from being said again when the frame
// is run again.
#ifndef BASE_REPEATS_H
#define BASE_REPEATS_H

#include <graft/base.h>

// How a frame is being run.
typedef enum frame_kind {
    FRAME_LIVE,   // for the first time
    FRAME_RERUN,  // again, unseen
    FRAME_LOOPED, // again, in a loop on the timeline
    FRAME_AGAIN,  // again, since a fault cut its first run short
} frame_kind;

// Main thread. Between frames the kind is FRAME_LIVE. Returns the kind that there was.
frame_kind repeats_set_kind(frame_kind chosen);
// Forgets what the last frame said. Call it as a live frame begins. Main thread.
void repeats_forget(void);
// The kind, for what this thread says. To a background job every frame is live.
frame_kind repeats_kind(void);
// Whether a line with this hash has yet to be said in this frame. Any thread.
bool repeats_is_new(uint64_t hash);

#endif
