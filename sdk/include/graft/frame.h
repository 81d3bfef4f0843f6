// The frame's phases, and time.
#ifndef GRAFT_FRAME_H
#define GRAFT_FRAME_H

#include <graft/declare.h>
#include <graft/interface.h>

#define GFT_STEPS_PER_SECOND 60

// In the order they run. Each runs once a frame, except for STEP.
GFT_ENUM(gft_phase,
    GFT_PHASE_RELOAD,     // changed code has been swapped in, and changed files announced
    GFT_PHASE_INPUT,
    GFT_PHASE_STEP,       // once for each fixed step that is due: none, or up to eight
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
    float dt;       // one fixed step in the STEP phase; otherwise the time since the last frame
    float blend;    // how far real time is into the next fixed step, from 0 to 1
    gft_phase phase;
} gft_time;

GFT_INTERFACE(frame, 1,
    // Runs `call` in that phase, on the main thread, after the hooks that were made before it.
    // Call from `attach`.
    (void, hook, (gft_phase phase, const char *name, void (*call)(void))),
    // Main thread and frame jobs.
    (const gft_time *, time, (void)),
    // Sets simulated time, as restoring a save does. Main thread.
    (void, set_step, (uint64_t step)));

#endif
