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

// Main thread; all but `use` also work in systems and frame jobs. They follow the accounts of
// <graft/input.h>. A name that the file lacks is never down, and is an error in the log, once.
GFT_INTERFACE(actions, 1,
    // Whether any of its keys went down.
    (bool, pressed, (const char *action)),
    (bool, held, (const char *action)),
    // Whether the last of its keys came up.
    (bool, released, (const char *action)),
    // From -1 to 1; for an action, from 0 to 1.
    (float, axis, (const char *axis)),
    // Two axes, shortened to a length of 1 if they are longer, so that a diagonal is no faster.
    (gft_vec2, vector, (const char *x, const char *y)),
    // Takes the actions from another file, from the next frame until the setting changes.
    (void, use, (const char *path)));

#endif
