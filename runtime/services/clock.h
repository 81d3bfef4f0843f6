// The frame's clock: pacing, pause and time scale, and the fixed steps that are due. Main thread.
#ifndef SERVICES_CLOCK_H
#define SERVICES_CLOCK_H

#include "base/repeats.h"

#include <graft/frame.h>

// All of the clock that decides what later frames do. Captures in files hold these names.
GFT_STRUCT(clock_state,
    (uint64_t, frame),
    (uint64_t, step),
    (uint64_t, steps_run),
    (double, accumulator),
    (float, scale, 1),
    (uint32_t, single_steps),
    (bool, paused),
    (bool, paused_by_tool));

// What a tool may ask of the clock.
typedef enum clock_request { CLOCK_PAUSE, CLOCK_RESUME, CLOCK_SINGLE_STEP } clock_request;

extern gft_time clock_time;

void clock_open(void);
// Simulated time begins again; the counts of frames and of steps run go on.
void clock_restart(void);
clock_state clock_capture(void);
void clock_restore(const clock_state *state);

// Shows each request of a tool to `take` first, and leaves the clock alone if that returns true.
void clock_intercept(bool (*take)(clock_request request));
// While the game is held the clock reads as paused, and its own state waits.
void clock_hold(bool held);
// Ends a pause, unless it is the game's own, as in its menu.
void clock_end_tool_pause(void);

// Takes the game's own changes of the pace out of the journal from this offset on, since another
// build is to run those frames.
void clock_forget_game_pace(uint64_t offset);

// Whether frames follow each other as fast as they can.
bool clock_is_unpaced(void);
// Nanoseconds until the next frame may begin.
uint64_t clock_time_left(void);
// `displayed` says that a display may be setting the pace.
void clock_begin_frame(frame_kind kind, bool displayed);
void clock_begin_held_frame(void);
// Records or replays the pace that now holds.
void clock_begin_input(void);
// Adds this frame's time to the accumulator of fixed steps, at the pace that now holds.
void clock_begin_steps(void);
// Ends this frame with the steps that it has run. It then has no phase UPDATE.
void clock_cut_frame(void);
// Adds to the journal's last frame that it was cut after so many steps.
void clock_note_cut(uint32_t steps);
bool clock_is_cut(void);
// Whether another fixed step is to run in this frame. It sets `dt` for what follows either way.
bool clock_take_step(void);
void clock_end_step(void);

// The functions below implement those of the same names in gft_frame.
void clock_set_step(uint64_t step);
void clock_set_paused(bool pausing);
void clock_single_step(void);
void clock_set_scale(float scale);

#endif
