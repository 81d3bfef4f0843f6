// Seeking: brings the game to a place of its history. Between frames.
#ifndef TIMELINE_SEEK_H
#define TIMELINE_SEEK_H

#include <graft/base.h>

// A place, and how many fixed steps of the frame there have run.
typedef struct moment {
    uint64_t place;
    uint32_t steps;
} moment;

// Gives the moment that it has reached: the one that was asked for, or else the nearest keyframe.
// If that has steps, the frame is left suspended. `is_in_history` says that the game stands at a
// place exactly as history has it, so that it may simply run on from there.
moment seek_to(moment wanted, bool is_in_history);

#endif
