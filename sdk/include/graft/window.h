// The window, and the OpenGL 3.3 core context that stays current on the main thread.
// A headless run has both, on no display. Closing the window ends the run.
#ifndef GRAFT_WINDOW_H
#define GRAFT_WINDOW_H

#include <graft/interface.h>

// The widest and the tallest picture, in pixels.
enum { GFT_MAX_WINDOW_SIZE = 16384 };
// Its size where nothing says otherwise.
enum { GFT_USUAL_WIDTH = 1280, GFT_USUAL_HEIGHT = 720 };

typedef struct gft_window_size {
    uint32_t width;
    uint32_t height;
} gft_window_size;

// A part of the window, in the display's pixels from the window's top left.
typedef struct gft_viewport {
    int32_t x;
    int32_t y;
    uint32_t width;
    uint32_t height;
} gft_viewport;

// Main thread.
GFT_INTERFACE(window, 1,
    // In pixels, and never zero. It changes only in GFT_PHASE_INPUT.
    (gft_window_size, size, (void)),
    // The text is copied.
    (void, set_title, (const char *title)),
    // Pixels to one of the desktop's units: 2 on a typical high-density display. A replay gives
    // the density that was recorded.
    (float, density, (void)),
    // While it is, nothing is drawn, and the game goes on.
    (bool, minimized, (void)),
    (bool, fullscreen, (void)),
    // At the desktop's own resolution. Alt and Enter toggle it too. A headless run ignores it.
    (void, set_fullscreen, (bool fullscreen)),
    // Asks for a size in the desktop's units. Each side is kept from 1 to GFT_MAX_WINDOW_SIZE.
    (void, resize, (gft_window_size size)),
    // Where a renderer is to show the picture. That is the whole window, except in a replay, whose
    // picture keeps its recorded `size` and is scaled to fit, in the middle.
    (gft_viewport, viewport, (void)));

#endif
