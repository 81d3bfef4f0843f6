// Hands keyframes over to the supervisor, as files in the run's folder that a thread of their own
// writes. Only a supervised run calls these, on the main thread between frames.
#ifndef SUPERVISOR_KEYFRAMES_H
#define SUPERVISOR_KEYFRAMES_H

#include "capture/capture.h"
#include "handover/handover.h"

// Lets the game as `init` has made it serve as the first keyframe, in place of all others.
void keyframes_begin(void);
// Hands over history's last keyframe if one is due. Call it after each frame.
void keyframes_follow_history(void);
// Hands over the keyframe from before a swap, and gives the writer a moment before the new build
// can damage it.
void keyframes_secure_before_swap(void);
// Hands over the game as it is, and waits until that is done.
bool keyframes_hand_over_now(gft_error *error);
// Reads one that an earlier process has handed over. It has one reference.
capture *keyframes_read(const handed_keyframe *handed, gft_error *error);
void keyframes_close(void);

#endif
