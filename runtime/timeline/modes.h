// What the timeline is doing, and what has been asked of it. Between frames.
#ifndef TIMELINE_MODES_H
#define TIMELINE_MODES_H

#include "services/clock.h"
#include "timeline/history.h"
#include "timeline/seek.h"

#include <graft/timeline.h>

typedef enum request_kind {
    REQUEST_NONE,
    REQUEST_SEEK,
    REQUEST_MOVE_ON, // from where the game is held, by `steps` or `goes_on` alone
    REQUEST_LOOP,
} request_kind;

typedef struct timeline_request {
    request_kind kind;
    moment moment;  // to seek, or where the loop begins
    uint64_t until; // where the loop ends
    uint32_t steps; // to go forward afterwards
    bool goes_on;   // after that
} timeline_request;

typedef struct timeline_loop {
    capture *start;
    journal_position journal;
    uint64_t from;
    uint64_t to;
    uint64_t pass;
    bool must_restart;
    bool is_paused;
    bool takes_one_frame; // though it is paused
} timeline_loop;

typedef struct timeline_state {
    gft_timeline_mode mode;
    timeline_request request;
    uint64_t last_place; // that can be sought, unless the game is live
    uint32_t steps_in;   // of the frame in which the game is held
    bool is_edited;      // since the game was held, so that it is no longer as history has it
    bool ran_live;       // the frame before the present place has just been run for the first time
    uint64_t wait_end;   // the place to catch up to when a wait is over
    uint64_t wait_start; // by the clock
    timeline_loop loop;
    bool wants_editing;
    uint64_t editing_frames; // how many have been run
} timeline_state;

extern timeline_state timeline;

// Holds the game, or lets it go, as the mode calls for.
void modes_enter(gft_timeline_mode mode);
// The game is live again, or else waits for a build.
void modes_after_recovery(bool goes_on);
// Runs the frames that were waited before, on the newest builds.
void modes_end_wait(void);
// Holds the game at that moment, or at the nearest that history has.
void modes_seek(moment wanted);
// Ends a frame in which the game is held between two steps.
void modes_finish_frame(void);
void modes_run_loop_frame(void);
void modes_carry_out_request(void);
// Takes a tool's request of the clock, if the game is not live or is about not to be. Also within a
// frame.
bool modes_take_clock_request(clock_request asked);

#endif
