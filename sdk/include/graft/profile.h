// Where a frame's time goes. Every call into a module is timed by the runtime; a zone marks a part
// of one. Both show in the overlay, in the inspector and in the file of `--trace`.
//
//     GFT_ZONE("find paths") { ... }
#ifndef GRAFT_PROFILE_H
#define GRAFT_PROFILE_H

#include <graft/interface.h>

// One callback's or zone's share of a frame. Time in the callbacks and zones within it is theirs.
// The names last as long as the runtime, and have the same addresses from frame to frame.
typedef struct gft_timing {
    const char *module;
    const char *name;
    const char *kind; // such as "hook", "system", "listener", "job" or "zone"
    uint64_t main_nanoseconds;
    uint64_t worker_nanoseconds; // summed over the other threads that run frame jobs
    uint32_t calls;
    GFT_SPARE(1);
} gft_timing;

typedef struct gft_frame_profile {
    uint64_t nanoseconds;      // from the frame's start to its end, without the wait for the next
    const gft_timing *timings; // in no order, and none unless the frame was measured
    uint32_t count;
    GFT_SPARE(2);
} gft_frame_profile;

// Bound in every module. Any thread, unless it says otherwise.
GFT_INTERFACE(profile, 1,
    // Zones nest, 64 deep with the callbacks around them. One that is left open ends with its
    // callback. While anything is measured the name is interned, so keep to a few.
    (void, begin, (const char *name)),
    (void, end, (void)),
    // Adds to the trace something that lasted from `began`, a value of gft_platform->now, until
    // now, and may have spanned frames.
    (void, mark, (const char *kind, const char *name, uint64_t began)),
    // Has the next frame measured. Otherwise only its whole time is taken. Main thread.
    (void, measure, (void)),
    // Good until this frame ends. Main thread.
    (gft_frame_profile, last_frame, (void)));

// Times the statement or block that follows. A `break` or `continue` in it leaves only the zone,
// and after a `break` or `return` the zone lasts until its callback ends.
#define GFT_ZONE(name) GFT_ZONE_(name, GFT_JOIN(gft_zone_, __LINE__))
#define GFT_ZONE_(name, open) \
    for (bool open = (gft_profile->begin(name), true); open; open = (gft_profile->end(), false))

#endif
