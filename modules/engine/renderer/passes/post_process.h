// Sends the window's picture through the world's screen passes.
#ifndef RENDERER_SCREEN_H
#define RENDERER_SCREEN_H

#include "../state.h"

// Those that come before the 2D drawing, or those after it. False if memory ran out.
bool screen_run_passes(bool over_2d);

#endif
