// A simulated user of the editor, in a level of 10,000 named cubes. Times
// are the main thread's processor time, in milliseconds, on the renderer that only counts.
#ifndef BENCH_DESIGNER_H
#define BENCH_DESIGNER_H

#include "tool_client.h"

void designer_make_set(const char *folder);
// Runs frames until the editor is open, and selects the cube in the middle.
void designer_open(void);

typedef struct designer_drag_times {
    double moving;  // the mean frame
    double release; // the longest frame after it, in which the file's draft is changed and loaded
} designer_drag_times;

// Drags that cube aside, lets it go, and undoes that.
designer_drag_times designer_drag(void);

#endif
