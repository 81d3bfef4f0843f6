// Restoring a capture. Main thread.
#ifndef CAPTURE_RESTORE_H
#define CAPTURE_RESTORE_H

#include "capture/capture.h"

// Replaces the game with the capture. `rewinds_content` is as in gft_capture_context. On failure,
// part of the capture may have been restored.
bool capture_restore(const capture *c, bool rewinds_content, gft_error *error);
// Implements gft_capture->copy_chunk.
bool capture_copy_chunk(gft_chunk handle, const gft_type *type, void *out);

#endif
