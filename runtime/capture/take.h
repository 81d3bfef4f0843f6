// Taking a capture. Main thread.
#ifndef CAPTURE_TAKE_H
#define CAPTURE_TAKE_H

#include "capture/capture.h"

// What gft_capture->context gives.
extern gft_capture_context capture_context;

// Whether the game can be captured, restored or stepped at this moment. `action` is for the error.
bool capture_is_possible(gft_capture_kind kind, const char *action, gft_error *error);
// Marks the time in which participants are being called, during which no other capture is possible.
void capture_set_busy(bool busy);
// A capture of the game as it is, with one reference, or NULL.
capture *capture_take(gft_capture_kind kind, gft_error *error);

// These implement the calls of gft_capture that a participant makes while it is captured.
gft_chunk capture_add_chunk(const gft_type *type, const void *values, uint32_t count,
                            gft_chunk like);
bool capture_share_chunk(gft_chunk handle);
void capture_add_cost(size_t bytes);
// Gives the capture that is being taken a chunk from chunk_create that has its values. False, with
// the chunk released, if memory ran out.
bool capture_adopt_filled_chunk(gft_chunk handle);

#endif
