// Actions and axes: names of your own for keys, from a file that reloads.
//
//     {"actions": {"jump": ["space", "pad_a"]},
//      "axes": {"walk": {"less": ["a", "pad_left"], "more": ["d", "pad_right"]}}}
//
//     if (gft_actions->pressed("jump")) { ... }
//
// The setting `actions.file` names the file, which ends in ".actions.json".
#ifndef GRAFT_ACTIONS_H
#define GRAFT_ACTIONS_H

#include <graft/input.h>

// Named actions and axes. They follow the per-frame and per-step rules of <graft/input.h>. A name
// that the file lacks reads as not down, and is logged as an error once.
GFT_INTERFACE(actions, 1,
    // Whether any key of the action went down in this frame, or in this fixed step when called from
    // one. False for an unknown name. Main thread, systems and frame jobs.
    (bool, pressed, (const char *action)),
    // Whether any key of the action is down. False for an unknown name. Main thread, systems and
    // frame jobs.
    (bool, held, (const char *action)),
    // Whether a key of the action came up in this frame, or in this fixed step when called from
    // one, and none of its keys is still down. Main thread, systems and frame jobs.
    (bool, released, (const char *action)),
    // An axis's value from -1 to 1, or an action's from 0 to 1. It is 0 for an unknown name. Main
    // thread, systems and frame jobs.
    (float, axis, (const char *axis)),
    // Two axes as a vector, limited to a length of 1 so that a diagonal is no faster. Main thread,
    // systems and frame jobs.
    (gft_vec2, vector, (const char *x, const char *y)),
    // Switches to another actions file, from the next frame until the setting `actions.file`
    // changes. The path is copied. One that does not end in ".actions.json" is ignored, with an
    // error in the log. Main thread.
    (void, use, (const char *path)));

#endif
