// Checks that frames which are run again give the world that they gave, and says where they do not.
// Between frames.
#ifndef TIMELINE_DIVERGENCE_H
#define TIMELINE_DIVERGENCE_H

#include "timeline/history.h"

// What a rerun from a keyframe has found so far.
typedef struct rerun_check {
    const keyframe *from;
    bool is_possible;     // no frame so far was disturbed
    bool has_diverged;    // by a frame's checksum
    uint64_t first_frame; // whose checksum differed
} rerun_check;

// Begins a check. The keyframe has just been restored.
rerun_check divergence_begin(const keyframe *from);
// Runs the frames up to the place, and compares those that have a checksum. False if a fault has
// stopped it.
bool divergence_run_until(rerun_check *check, uint64_t place);
// Whether the frames so far have given what they did. `reached` is the keyframe of the present
// place, or NULL. If they have not, that is reported, once, and the game is left anywhere.
bool divergence_agrees(const rerun_check *check, const keyframe *reached);
void divergence_close(void);

#endif
