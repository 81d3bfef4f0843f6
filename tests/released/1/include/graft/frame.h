// The frame's phases, and time.
#ifndef GRAFT_FRAME_H
#define GRAFT_FRAME_H

#include <graft/declare.h>
#include <graft/interface.h>

#define GFT_STEPS_PER_SECOND 60
#define GFT_MAX_TIME_SCALE 64

// In the order they run. Each runs once a frame, except for STEP.
GFT_ENUM(gft_phase,
    GFT_PHASE_RELOAD,     // changed code has been swapped in, and changed files announced
    GFT_PHASE_INPUT,
    GFT_PHASE_STEP,       // once for each fixed step that is due: at normal speed, from none to eight
    GFT_PHASE_UPDATE,
    GFT_PHASE_TRANSFORMS,
    GFT_PHASE_RENDER,
    GFT_PHASE_PRESENT,
    GFT_PHASE_RELEASE,    // free what the frame has stopped using
    GFT_PHASE_RESET); // frame memory is reset

typedef struct gft_time {
    uint64_t frame; // frames completed
    uint64_t step;  // fixed steps completed
    double seconds; // simulated time: `step` over GFT_STEPS_PER_SECOND
    float dt;       // a fixed step in the STEP phase; otherwise `real_dt`, scaled, or 0 if paused
    float blend;    // how far time is into the next fixed step, from 0 to 1
    gft_phase phase;
    float real_dt; // seconds since the last frame, for what goes on in a pause
    float scale;
    bool paused;
    bool unseen;        // from GFT_PHASE_TRANSFORMS on: nobody will see this frame's picture
    uint64_t steps_run; // as `step`, but never set back by a save or a reset
} gft_time;

GFT_INTERFACE(frame, 1,
    // Runs `call` in that phase, on the main thread, after the hooks that were made before it.
    // Call from `attach`. A module's second hook of one name replaces its first, whatever their
    // phases, and its `step` and `update` are hooks of those names.
    (void, hook, (gft_phase phase, const char *name, void (*call)(void))),
    // As `hook`, for calls before and after all of the phase's hooks. Either may be NULL.
    (void, bracket, (gft_phase phase, const char *name, void (*before)(void), void (*after)(void))),
    // Main thread and frame jobs.
    (const gft_time *, time, (void)),
    // Sets simulated time, as restoring a save does. Main thread.
    (void, set_step, (uint64_t step)),

    // The rest are for the main thread. In a pause no fixed step begins, and frames go on.
    (void, set_paused, (bool paused)),
    // Pauses, and lets one more fixed step run.
    (void, single_step, (void)),
    // How fast simulated time passes, from 0 to GFT_MAX_TIME_SCALE. A step's length stays the same.
    (void, set_scale, (float scale)));

#endif
