// The timeline: the history of a run that watches for changes, for tools to move through.
//
// A place in history is a number of completed frames, as in gft_time's `frame`. A request is
// carried out before the next frame begins.
#ifndef GRAFT_TIMELINE_H
#define GRAFT_TIMELINE_H

#include <graft/host.h>
#include <graft/path.h>

// What the timeline is doing.
GFT_ENUM(gft_timeline_mode,
    GFT_TIMELINE_OFF,     // the run keeps no history
    GFT_TIMELINE_LIVE,    // the game runs, and history grows
    GFT_TIMELINE_SOUGHT,  // the game is held at a place in its history
    GFT_TIMELINE_LOOPING, // a span plays again and again
    GFT_TIMELINE_WAITING); // the game is held before a frame that faults, until the next build

// The kinds of thing that are marked on the timeline.
GFT_ENUM(gft_mark_kind,
    GFT_MARK_SWAP,       // a module's new build came in
    GFT_MARK_FAULT,      // a module faulted
    GFT_MARK_SLOW,       // the frame took far longer than those around it
    GFT_MARK_EDIT,       // content, settings or the world were edited
    GFT_MARK_DIVERGENCE); // the frame gave another world when it was run again

// Something that happened in a frame, as gft_timeline->mark_at gives it.
GFT_STRUCT(gft_timeline_mark,
    (gft_mark_kind, kind),
    (uint64_t, frame),
    (gft_name, name)); // the module, the file or the command; may be empty

// The extent of history and the place in it, as gft_timeline->status gives them.
GFT_STRUCT(gft_timeline_status,
    (gft_timeline_mode, mode),
    (uint64_t, first_frame), // the earliest place that can be sought
    (uint64_t, frame),       // the present place
    (uint64_t, last_frame),  // the latest place
    (uint64_t, first_step),  // simulated time at `first_frame`
    (uint64_t, step),        // simulated time now
    (uint64_t, last_step),   // simulated time at `last_frame`
    (uint64_t, loop_from),   // the span that loops; both are 0 if none does
    (uint64_t, loop_to),
    (uint64_t, loop_pass),   // counts the times that a loop has begun its span
    (uint32_t, keyframes),
    (uint64_t, bytes),       // that history takes
    (uint64_t, budget),      // the most that it may take
    (bool, has_request),     // a request waits for the end of this frame
    (fixed(uint64_t, 4), spare));

// Moving through the run's history. A module gets `gft_timeline` by listing `uses(timeline)` in
// GFT_MODULE. Each call that returns a bool fails if the run keeps no history.
GFT_INTERFACE(timeline, 1,
    // The extent of history, and the place in it. Main thread.
    (gft_timeline_status, status, (void)),
    // Copies one of the marks, the oldest being at index 0. False past the last. Main thread.
    (bool, mark_at, (uint32_t index, gft_timeline_mark *mark)),
    // Asks to hold the game where simulated time last reached this step, which may be between two
    // steps of a frame. The later history stays until the game goes on, which
    // gft_frame->set_paused(false) has it do. False if history does not have the step. Main thread.
    (bool, seek, (uint64_t step, gft_error *error)),
    // Asks to hold the game where this many frames were complete. The later history stays until the
    // game goes on. False if history does not have that place. Main thread.
    (bool, seek_frame, (uint64_t frame, gft_error *error)),
    // The number of frames that were complete when simulated time last reached this step. False if
    // history does not have the step. Main thread.
    (bool, frame_of_step, (uint64_t step, uint64_t *frame, gft_error *error)),
    // Asks to play the frames between two places again and again, with their recorded input and the
    // newest code and content. False if history does not have both, or the span is empty. Main
    // thread.
    (bool, loop, (uint64_t from, uint64_t to, gft_error *error)),
    // Asks to end a loop, and to hold the game at the end of its span as that was recorded. Main
    // thread.
    (void, end_loop, (void)),
    // Says that a tool or a file has just changed the game. The frame gets a mark with this name,
    // and a keyframe at its end. Note the change in the journal too, so that it is made again when
    // the frame is. It does nothing while frames are being run again. Main thread.
    (void, edited, (const char *name)),
    // Writes the last stretch of history up to the present place as a recording, which `--replay`
    // plays. With a NULL `path` it chooses one. Either way `written` receives it. False if the file
    // cannot be written. Main thread.
    (bool, keep, (const char *path, gft_path *written, gft_error *error)),
    // Asks to hold the game from the next frame for a level to be edited, or to let it run again.
    // History begins anew then. This works in a run that keeps none, but fails in one that is
    // recorded or replayed. Main thread.
    (bool, set_editing, (bool editing, gft_error *error)));

#endif
