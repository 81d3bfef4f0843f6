// The frame loop's body. Main thread.
#ifndef SERVICES_FRAME_H
#define SERVICES_FRAME_H

#include "base/repeats.h"

#include <graft/frame.h>
#include <graft/log.h>

void frame_open(void);
// Runs every phase once, delivering events between them.
void frame_run(frame_kind kind);
// Runs a frame in which the game is held.
void frame_run_held(void);

// A frame in parts: up to its fixed steps; one of those, if any is left; and all the rest.
void frame_begin(frame_kind kind);
bool frame_step(void);
void frame_end(void);
// Held frames may come in between two steps of a frame. The kind is FRAME_LIVE meanwhile.
void frame_set_kind(frame_kind kind);

// Implements gft_capture->run_steps, once the participants have agreed to it.
bool frame_run_steps(uint32_t count, gft_error *error);

#endif
