// The window, and the OpenGL 3.3 core context that stays current on the main thread.
// A headless run has both, on no display. Closing the window ends the run.
#ifndef GRAFT_WINDOW_H
#define GRAFT_WINDOW_H

#include <graft/interface.h>

// The widest and the tallest picture, in pixels.
enum { GFT_MAX_WINDOW_SIZE = 16384 };

typedef struct gft_window_size {
    uint32_t width;
    uint32_t height;
} gft_window_size;

// Main thread.
GFT_INTERFACE(window, 1,
    // In pixels, and never zero. It changes only in GFT_PHASE_INPUT.
    (gft_window_size, size, (void)),
    // The text is copied.
    (void, set_title, (const char *title)));

#endif
