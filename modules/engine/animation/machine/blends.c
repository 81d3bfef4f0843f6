// The weights of a blend, by gradient band interpolation. Each clip's weight falls to zero toward
// every other clip, and the lowest of those counts. Along one axis that is plain linear
// interpolation between neighbours; in two it suits any layout, and needs no triangulation.
#include "machine.h"

void machine_blend(const machine_state *state, gft_vec2 at, float *weights) {
    float total = 0;
    for (uint32_t i = 0; i < state->clip_count; i++) {
        const gft_vec2 own = state->clips[i].at, offset = gft_vec2_sub(at, own);
        weights[i] = 1;
        for (uint32_t j = 0; j < state->clip_count; j++) {
            const gft_vec2 toward = gft_vec2_sub(state->clips[j].at, own);
            if (j != i) {
                const float along = gft_vec2_dot(offset, toward) / gft_vec2_dot(toward, toward);
                weights[i] = gft_clamp(1 - along, 0, weights[i]);
            }
        }
        total += weights[i];
    }
    for (uint32_t i = 0; i < state->clip_count; i++) {
        weights[i] = total > 0 ? weights[i] / total : (float)(i == 0);
    }
}
