// Limits the bytes of models and images that one frame uploads, so a large one takes several
// frames.
#ifndef RENDERER_UPLOAD_BUDGET_H
#define RENDERER_UPLOAD_BUDGET_H

#include "../state.h"

// Returns how many of the wanted pieces fit in this frame's budget, and charges for them. The first
// piece of a frame always fits.
static inline uint64_t upload_budget_claim(uint64_t wanted, uint64_t piece_size) {
    const uint64_t usual = gft_host->options()->lockstep ? UINT64_MAX : 8 << 20;
    const uint64_t budget = settings->upload_bytes ? settings->upload_bytes : usual;
    const uint64_t sent = renderer->bytes_sent;
    const uint64_t room = sent < budget ? (budget - sent) / piece_size : 0;
    const uint64_t granted = wanted < room ? wanted : room + (wanted && !room && !sent);
    renderer->bytes_sent += granted * piece_size;
    return granted;
}

#endif
