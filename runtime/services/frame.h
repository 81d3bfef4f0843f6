// The frame loop's body. Main thread.
#ifndef SERVICES_FRAME_H
#define SERVICES_FRAME_H

#include <graft/frame.h>
#include <graft/log.h>

void frame_open(void);
// Runs every phase once, delivering events between them.
void frame_run(void);
// Implements gft_capture->run_steps, once the participants have agreed to it.
bool frame_run_steps(uint32_t count, gft_error *error);

#endif
