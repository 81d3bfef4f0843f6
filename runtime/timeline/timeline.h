// The timeline's place in the frame loop. Between frames.
#ifndef TIMELINE_TIMELINE_H
#define TIMELINE_TIMELINE_H

#include "capture/capture.h"
#include "services/playback.h"

// Call this when the modules have started. With no history, frames simply run, and a module that
// faults is rolled back with its current data.
void timeline_open(bool keeps_history);
void timeline_close(void);

// Call this with the files that have changed, before builds are swapped in or the set is applied.
void timeline_expect_changes(const name_list *changed);
// Carries out what has been asked for, and then runs one frame, which may be a held one.
void timeline_run_frame(void);
// Deals with the modules that have faulted.
void timeline_recover(void);

// What a new process is given of the run that it takes over.
typedef struct timeline_handover {
    const capture *keyframe;
    journal_position journal; // of the frame after the keyframe
    gft_bytes lines;          // the journal's text from there on, unless a file is being replayed
    uint64_t end;             // the place after the last frame that had begun
    module *suspect;          // if not NULL, its build does not run the frames from `stop` on
    uint64_t stop;
    bool has_other_builds; // than those that first ran these frames
} timeline_handover;

// Lays the keyframe over the game that `init` has made, and runs the frames after it again. Call it
// after timeline_open. False, with an error in the log, if the keyframe cannot be restored.
bool timeline_resume(const timeline_handover *given);

#endif
