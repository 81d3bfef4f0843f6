// The frame loop's body. Main thread.
#ifndef SERVICES_FRAME_H
#define SERVICES_FRAME_H

#include <graft/frame.h>

void frame_open(void);
// Runs every phase once, delivering events between them.
void frame_run(void);

#endif
