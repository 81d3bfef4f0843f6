// Remembers the lines of the last live frame by their hashes.
#include "base/repeats.h"

#include "handover/handover.h"

#include <graft/jobs.h>

#include <stdatomic.h>

static _Atomic frame_kind kind;

// The lowest bit of a hash is clear once its line has been matched. The next process needs them
// too.
static said_lines *said(void) {
    static said_lines own;
    return handover ? &handover->said_in_frame : &own;
}

frame_kind repeats_set_kind(frame_kind chosen) {
    for (uint32_t i = 0; chosen == FRAME_AGAIN && i < said()->count && i < HANDOVER_LINES; i++) {
        said()->hashes[i] |= 1;
    }
    return atomic_exchange(&kind, chosen);
}

void repeats_forget(void) {
    atomic_store_explicit(&said()->count, 0, memory_order_relaxed);
}

frame_kind repeats_kind(void) {
    return kind != FRAME_LIVE && gft_jobs->worker() != GFT_NO_WORKER ? kind : FRAME_LIVE;
}

bool repeats_is_new(uint64_t hash) {
    hash |= 1;
    const uint32_t count = atomic_load(&said()->count);
    if (repeats_kind() == FRAME_AGAIN) {
        for (uint32_t i = 0; i < count && i < HANDOVER_LINES; i++) {
            uint64_t expected = hash;
            if (atomic_compare_exchange_strong(&said()->hashes[i], &expected, hash - 1)) {
                return false;
            }
        }
        hash--; // as if it had been matched
    }
    const uint32_t place = said()->count++;
    if (place < HANDOVER_LINES) {
        said()->hashes[place] = hash;
    }
    return true;
}
