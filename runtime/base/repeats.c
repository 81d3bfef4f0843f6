// Remembers the lines of the last live frame by their hashes.
#include "base/repeats.h"

#include <graft/jobs.h>

#include <stdatomic.h>

enum { MOST_LINES = 1024 };

static _Atomic frame_kind kind;
static _Atomic uint64_t said[MOST_LINES]; // the lowest bit is clear once a line has been matched
static _Atomic uint32_t said_count;

frame_kind repeats_set_kind(frame_kind chosen) {
    for (uint32_t i = 0; chosen == FRAME_AGAIN && i < said_count && i < MOST_LINES; i++) {
        said[i] |= 1;
    }
    return atomic_exchange(&kind, chosen);
}

void repeats_forget(void) {
    atomic_store_explicit(&said_count, 0, memory_order_relaxed);
}

frame_kind repeats_kind(void) {
    return kind != FRAME_LIVE && gft_jobs->worker() != GFT_NO_WORKER ? kind : FRAME_LIVE;
}

bool repeats_is_new(uint64_t hash) {
    hash |= 1;
    const uint32_t count = said_count < MOST_LINES ? said_count : MOST_LINES;
    if (repeats_kind() == FRAME_AGAIN) {
        for (uint32_t i = 0; i < count; i++) {
            uint64_t expected = hash;
            if (atomic_compare_exchange_strong(&said[i], &expected, hash - 1)) {
                return false;
            }
        }
        hash--; // as if it had been matched
    }
    const uint32_t place = said_count++;
    if (place < MOST_LINES) {
        said[place] = hash;
    }
    return true;
}
