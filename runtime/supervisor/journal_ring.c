// Keeps the end of the journal in shared memory. The bounds move so that, at whatever moment the
// process dies, the text between them is whole lines.
#include "supervisor/journal_ring.h"

#include "handover/handover.h"

#include <stdlib.h>

// How many of `size` bytes from this offset lie before the ring's end.
static size_t until_wrap(uint64_t offset, size_t size) {
    const size_t room = HANDOVER_JOURNAL_BYTES - offset % HANDOVER_JOURNAL_BYTES;
    return size < room ? size : room;
}

void journal_ring_write(uint64_t offset, gft_bytes bytes) {
    const uint64_t end = offset + bytes.size;
    if (offset != handover->journal_size) {
        const bool is_joined = offset >= handover->journal_first && offset < handover->journal_size;
        handover->journal_first = is_joined ? handover->journal_first : offset;
        handover->journal_size = offset;
    }
    if (end - handover->journal_first > HANDOVER_JOURNAL_BYTES) {
        handover->journal_first = end - HANDOVER_JOURNAL_BYTES;
    }
    for (size_t done = 0, part; done < bytes.size; done += part) {
        part = until_wrap(offset + done, bytes.size - done);
        memcpy(handover->journal + (offset + done) % HANDOVER_JOURNAL_BYTES, bytes.data + done,
               part);
    }
    atomic_store_explicit(&handover->journal_size, end, memory_order_release);
}

uint8_t *journal_ring_read(uint64_t offset, size_t *size) {
    *size = handover->journal_size > offset ? (size_t)(handover->journal_size - offset) : 0;
    uint8_t *text = malloc(*size + 1);
    if (text) {
        const size_t first = until_wrap(offset, *size);
        memcpy(text, handover->journal + offset % HANDOVER_JOURNAL_BYTES, first);
        memcpy(text + first, handover->journal, *size - first);
    }
    return text;
}
