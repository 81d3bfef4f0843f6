// What the timeline is doing, and what has been asked of it.
#ifndef TIMELINE_STATE_H
#define TIMELINE_STATE_H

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
} timeline_state;

extern timeline_state timeline;

#endif
