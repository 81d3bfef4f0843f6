// Timers. They are plain data that counts fixed steps, so they pause, scale, save and replay with
// the game, and need no ticking.
//
//     game->shield = gft_timer_in(5);
//     if (!gft_timer_running(game->shield)) { hurt(); }
//     if (gft_timer_repeat(&game->spawner, 3)) { spawn(); }
//
// They work wherever gft_frame->time does, in a module that says `uses(frame)`.
#ifndef GRAFT_TIMER_H
#define GRAFT_TIMER_H

#include <graft/frame.h>

// A countdown in fixed steps, as plain data. All zero has not been started.
GFT_STRUCT(gft_timer, (uint64_t, end)); // the step in which it rings

// A timer that runs out after this many seconds, rounded to whole steps and at least one. Main
// thread and parallel loops.
static inline gft_timer gft_timer_in(float seconds) {
    const double steps = (double)seconds * GFT_STEPS_PER_SECOND + 0.5;
    const uint64_t length = steps >= 1 ? (uint64_t)(steps < 1e15 ? steps : 1e15) : 1;
    return GFT_VALUE(gft_timer, gft_frame->time()->step + length);
}

// Whether the timer has been started and has not run out. Main thread and parallel loops.
static inline bool gft_timer_running(gft_timer timer) {
    return gft_frame->time()->step < timer.end;
}

// The seconds until the timer runs out; 0 unless it is running. Main thread and parallel loops.
static inline float gft_timer_left(gft_timer timer) {
    const uint64_t now = gft_frame->time()->step;
    return now < timer.end ? (float)(timer.end - now) / GFT_STEPS_PER_SECOND : 0;
}

// True once, the first time that it is called after the timer has run out; it then clears the
// timer. Main thread and parallel loops.
static inline bool gft_timer_rang(gft_timer *timer) {
    const bool rang = timer->end && !gft_timer_running(*timer);
    timer->end = rang ? 0 : timer->end;
    return rang;
}

// Starts the timer if it is not started, and returns true each time that `seconds` have passed.
// Main thread and parallel loops.
static inline bool gft_timer_repeat(gft_timer *timer, float seconds) {
    const bool rang = gft_timer_rang(timer);
    if (!timer->end) {
        *timer = gft_timer_in(seconds);
    }
    return rang;
}

#endif
