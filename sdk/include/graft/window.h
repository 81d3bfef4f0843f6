// The window, and the OpenGL 3.3 core context that stays current on the main thread.
// A headless run has both, on no display. Closing the window ends the run.
#ifndef GRAFT_WINDOW_H
#define GRAFT_WINDOW_H

#include <graft/interface.h>

// The greatest width and height of the picture, in pixels.
enum { GFT_MAX_WINDOW_SIZE = 16384 };
// The window's default size.
enum { GFT_USUAL_WIDTH = 1280, GFT_USUAL_HEIGHT = 720 };

// A width and a height, in pixels unless the call says otherwise.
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

// The game's one window.
GFT_INTERFACE(window, 1,
    // The picture's size in pixels, which is never zero. It changes only in GFT_PHASE_INPUT. Main
    // thread.
    (gft_window_size, size, (void)),
    // Sets the window's title. The UTF-8 text is copied. Main thread.
    (void, set_title, (const char *title)),
    // How many pixels make one of the desktop's units: 2 on a typical high-density display. A
    // replay gives the density that was recorded. Main thread.
    (float, density, (void)),
    // Whether the window is minimised. While it is, nothing is drawn, and the game goes on. Main
    // thread.
    (bool, minimized, (void)),
    // Whether the window fills the screen. Main thread.
    (bool, fullscreen, (void)),
    // Enters or leaves full screen, at the desktop's own resolution, as Alt+Enter does. A headless
    // run ignores it, and a failure is a warning in the log. Main thread.
    (void, set_fullscreen, (bool fullscreen)),
    // Asks for a window size in the desktop's units. Each side is clamped from 1 to
    // GFT_MAX_WINDOW_SIZE. `size` follows in a later GFT_PHASE_INPUT. Main thread.
    (void, resize, (gft_window_size size)),
    // Where a renderer should show the picture. That is the whole window, except in a replay and
    // on the timeline, where the picture keeps its recorded `size` and is scaled to fit, in the
    // middle. Main thread.
    (gft_viewport, viewport, (void)));

#endif
