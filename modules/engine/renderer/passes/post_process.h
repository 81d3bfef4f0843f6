// Post-processing: sends the window's picture through the world's gft_screen_pass components.
#ifndef RENDERER_POST_PROCESS_H
#define RENDERER_POST_PROCESS_H

#include "../state.h"

// Runs the passes that come before the 2D drawing, or with `over_2d` those after it. False if
// memory ran out.
bool post_process_run(bool over_2d);

#endif
