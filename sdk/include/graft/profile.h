// Where a frame's time goes. Every call into a module is timed by the runtime; a zone marks a part
// of one. Both show in the overlay, in the inspector and in the file of `--trace`.
//
//     GFT_ZONE("find paths") { ... }
#ifndef GRAFT_PROFILE_H
#define GRAFT_PROFILE_H

#include <graft/interface.h>

// One callback's or zone's share of a frame, without the time of the callbacks and zones within it.
// The names last as long as the runtime, and have the same addresses from frame to frame.
typedef struct gft_timing {
    const char *module;
    const char *name;
    const char *kind;            // such as "hook", "system", "listener", "job" or "zone"
    uint64_t main_nanoseconds;   // on the main thread
    uint64_t worker_nanoseconds; // summed over the other threads that run frame jobs
    uint32_t calls;
    GFT_SPARE(1);
} gft_timing;

// Where one frame's time went, as gft_profile->last_frame gives it.
typedef struct gft_frame_profile {
    uint64_t nanoseconds;      // from the frame's start to its end, without the wait for the next
    const gft_timing *timings; // in no order, and none unless the frame was measured
    uint32_t count;            // of `timings`
    GFT_SPARE(2);
} gft_frame_profile;

// The profiler. Every module has `gft_profile` without asking for it.
GFT_INTERFACE(profile, 1,
    // Opens a zone on this thread, until `end` or the end of the running callback. Zones nest, 64
    // deep with the callbacks around them. While anything is measured the name is interned, so keep
    // to a few. Any thread.
    (void, begin, (const char *name)),
    // Closes this thread's innermost zone, if the running callback has one open. Any thread.
    (void, end, (void)),
    // Adds to the trace something that lasted from `began`, a value of gft_platform->now, until
    // now, and may have spanned frames. It does nothing without `--trace`. The texts are interned.
    // Any thread.
    (void, mark, (const char *kind, const char *name, uint64_t began)),
    // Has the next frame measured call by call. Otherwise, unless there is a trace, only its whole
    // time is taken. Main thread.
    (void, measure, (void)),
    // The times of the last completed frame. The runtime owns the list, which is valid until this
    // frame ends. Main thread.
    (gft_frame_profile, last_frame, (void)));

// Times the statement or block that follows. A `break` or `continue` in it leaves only the zone,
// and after a `break` or `return` the zone lasts until its callback ends. Any thread.
#define GFT_ZONE(name) GFT_ZONE_(name, GFT_JOIN(gft_zone_, __LINE__))
// Internal: does the work of GFT_ZONE, with a unique name for its variable.
#define GFT_ZONE_(name, open) \
    for (bool open = (gft_profile->begin(name), true); open; open = (gft_profile->end(), false))

#endif
