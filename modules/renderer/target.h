// The framebuffer that frames are drawn into, and from which they are shown and saved.
#ifndef RENDERER_TARGET_H
#define RENDERER_TARGET_H

#include "state.h"

#include <graft/window.h>

// Starts a frame of this size. False, with an error logged once, if the GPU cannot hold one.
bool target_begin(gft_window_size size);
// Ends the drawing: the frame is now in `picture`.
void target_resolve(void);
// Writes sRGB pixels, whose rows run from the bottom, over the top of the picture.
void target_overwrite_top(const uint8_t *pixels, uint32_t height);
// Copies the picture to the window, if there is one to see.
void target_present(void);

bool target_save(const char *path, gft_error *error);
void target_free(void);

#endif
