// The frame loop's body and its clock. Main thread.
#ifndef SERVICES_FRAME_H
#define SERVICES_FRAME_H

#include <graft/frame.h>

void frame_open(void);
// Simulated time begins again; the count of frames goes on.
void frame_restart_time(void);

// Nanoseconds until the next frame may begin.
uint64_t frame_time_left(void);
// Runs every phase once, delivering events between them.
void frame_run(void);
// Any thread.
uint64_t frame_number(void);

#endif
