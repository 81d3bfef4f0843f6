// The supervisor's copy of the journal's text. Main thread.
#ifndef SUPERVISOR_JOURNAL_RING_H
#define SUPERVISOR_JOURNAL_RING_H

#include <graft/platform.h>

// From `offset` on, the text is `bytes` and no more. It is the tape's mirror.
void journal_ring_write(uint64_t offset, gft_bytes bytes);
// Copies out the text from an offset that the ring still has, for free(). NULL if memory ran out.
uint8_t *journal_ring_read(uint64_t offset, size_t *size);

#endif
