// The frame's phases, and time.
#ifndef GRAFT_FRAME_H
#define GRAFT_FRAME_H

#include <graft/declare.h>
#include <graft/interface.h>

// How many fixed steps make one second of simulated time.
#define GFT_STEPS_PER_SECOND 60
// The largest scale that gft_frame->set_scale accepts.
#define GFT_MAX_TIME_SCALE 64

// The phases of a frame, in the order in which they run. Each runs once a frame, except for the
// fixed step.
GFT_ENUM(gft_phase,
    GFT_PHASE_RELOAD,     // changed code has been swapped in, and changed files announced
    GFT_PHASE_INPUT,      // read the devices
    GFT_PHASE_STEP,       // once for each fixed step that is due: at normal speed, 0 to 8 times
    GFT_PHASE_UPDATE,     // the game's work for each frame, also in a pause
    GFT_PHASE_TRANSFORMS, // work out world transforms
    GFT_PHASE_RENDER,     // draw the picture
    GFT_PHASE_PRESENT,    // show the picture
    GFT_PHASE_RELEASE,    // free what the frame has stopped using
    GFT_PHASE_RESET); // frame memory is reset

// The clock, as gft_frame->time gives it.
typedef struct gft_time {
    uint64_t frame;  // frames completed
    uint64_t step;   // fixed steps completed
    double seconds;  // simulated time: `step` over GFT_STEPS_PER_SECOND
    float dt;        // a fixed step in the STEP phase; otherwise `real_dt`, scaled, or 0 if paused
    float blend;     // how far time is into the next fixed step, from 0 to 1
    gft_phase phase; // the one that is running
    float real_dt;   // seconds since the last frame, for what goes on in a pause
    float scale;     // how fast simulated time passes; 1 is normal speed
    bool paused;     // no fixed step begins, except through gft_frame->single_step
    bool unseen;     // from GFT_PHASE_TRANSFORMS on: nobody will see this frame's picture
    uint64_t steps_run; // as `step`, but never set back by a save or a reset
    // Counts every frame that this process runs, held and repeated ones too. It is never set back,
    // whereas a seek sets back `frame`, `step` and `steps_run`. Keep it out of the simulation.
    uint64_t frames_run;
    // This frame or step has been run before, or is run by gft_capture->run_steps. Do what decides
    // the world, and nothing that the player would notice twice.
    bool resimulating;
    // The frame belongs to a loop on the timeline: it is `resimulating`, yet seen and heard.
    bool looping;
    // The timeline holds the game, and `frame` stands still. Of the game's own modules, only the
    // hooks and systems of GFT_PHASE_RENDER and GFT_PHASE_PRESENT run, and no listener.
    bool held;
    // This step is run by gft_capture->run_steps. It does not count in `steps_run`, and sees the
    // keys that are down but no presses or releases, which stay for the next ordinary step.
    bool extra_step;
    // The game is `held` while a level is edited. It keeps no history, and the world follows its
    // files.
    bool editing;
} gft_time;

// The frame loop and its clock. A module gets `gft_frame` by listing `uses(frame)` in GFT_MODULE.
GFT_INTERFACE(frame, 1,
    // Registers `call` to run in that phase, on the main thread, after the hooks that were
    // registered before it. A module's `step` and `update` are hooks of those names. A later hook
    // of the same name replaces this one, unless one `attach` registers both. Call it from
    // `attach`, on the main thread.
    (void, hook, (gft_phase phase, const char *name, void (*call)(void))),
    // Registers a pair of calls that run before and after all of the phase's hooks, on the main
    // thread. One of them may be NULL. Call it from `attach`, on the main thread.
    (void, bracket, (gft_phase phase, const char *name, void (*before)(void), void (*after)(void))),
    // The clock. The pointer stays valid for the whole run, and its values change as frames pass.
    // Main thread and parallel loops.
    (const gft_time *, time, (void)),
    // Sets simulated time to this many fixed steps, as restoring a save does. Main thread.
    (void, set_step, (uint64_t step)),

    // Pauses or resumes simulated time. In a pause no fixed step begins, and frames go on. Main
    // thread.
    (void, set_paused, (bool paused)),
    // Pauses, and lets one more fixed step run. Main thread.
    (void, single_step, (void)),
    // Sets how fast simulated time passes, clamped to the range from 0 to GFT_MAX_TIME_SCALE. A
    // step's length stays the same. Main thread.
    (void, set_scale, (float scale)));

#endif
