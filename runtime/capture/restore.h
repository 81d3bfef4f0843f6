// Restoring a capture. Main thread.
#ifndef CAPTURE_RESTORE_H
#define CAPTURE_RESTORE_H

#include "capture/capture.h"

// Replaces the game with the capture. `rewinds_content` is as in gft_capture_context. On failure,
// part of the capture may have been restored.
bool capture_restore(const capture *c, bool rewinds_content, gft_error *error);
// Implements gft_capture->copy_chunk.
bool capture_copy_chunk(gft_chunk handle, const gft_type *type, void *out);
// Implements gft_capture->keep_pointers.
void capture_keep_pointers(const gft_type *type, void *value, const void *live);
// NULL outside a restoration.
const capture *capture_being_restored(void);
// Restores the capture that has been made of a save's parts. `before` is the running game, to go
// back to.
bool capture_restore_save(const capture *c, const gft_saved_game *save, const capture *before,
                          bool *is_replaced, gft_error *error);

#endif
