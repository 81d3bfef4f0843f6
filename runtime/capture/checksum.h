// Checksums that are equal for equal games, in any process. They leave out padding, pointers, and
// the handles that no participant restores. Main thread.
#ifndef CAPTURE_CHECKSUM_H
#define CAPTURE_CHECKSUM_H

#include "capture/capture.h"

// It is never 0.
uint64_t capture_checksum(const capture *c);
// Of `count` consecutive values, and the chunks that they name.
uint64_t checksum_of_values(const gft_type *type, const void *values, size_t count);
// Takes the address of the field itself.
uint64_t checksum_of_field(const gft_field *field, const void *value);

#endif
