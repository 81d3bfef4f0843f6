// Each frame sends only so many bytes of models and images, so a large one takes several.
#ifndef RENDERER_BUDGET_H
#define RENDERER_BUDGET_H

#include "../state.h"

// How many of the wanted pieces this frame still has room for. Its first always fits.
static inline uint64_t budget_claim(uint64_t wanted, uint64_t piece_size) {
    const uint64_t usual = gft_host->options()->lockstep ? UINT64_MAX : 8 << 20;
    const uint64_t budget = settings->upload_bytes ? settings->upload_bytes : usual;
    const uint64_t sent = renderer->bytes_sent;
    const uint64_t room = sent < budget ? (budget - sent) / piece_size : 0;
    const uint64_t granted = wanted < room ? wanted : room + (wanted && !room && !sent);
    renderer->bytes_sent += granted * piece_size;
    return granted;
}

#endif
