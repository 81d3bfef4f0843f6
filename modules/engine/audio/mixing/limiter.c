// A peak limiter that looks one block ahead, so that the gain is down before a peak arrives.
#include "limiter.h"

#include <graft/math.h>

// The gain is held for a period of the lowest tones, or it would follow their waves and distort.
enum { HOLD_BLOCKS = 16 };
// What is left of the reduction after each block of release: a half after about 100 ms.
#define RELEASE 0.98f
#define LEAST_REDUCTION 1e-4f

static float peak_of(const stereo_block *b) {
    float peak = 0;
    for (int i = 0; i < BLOCK_FRAMES; i++) {
        peak = gft_max(peak, gft_max(gft_abs(b->left[i]), gft_abs(b->right[i])));
    }
    return peak;
}

// The reduction between two blocks, of which the louder has this peak.
static float next_reduction(limiter *l, float peak) {
    const float needed = peak > 1 ? 1 - 1 / peak : 0;
    const float released = l->reduction > LEAST_REDUCTION ? l->reduction * RELEASE : 0;
    if (needed > released) {
        l->held_blocks = HOLD_BLOCKS;
    } else if (l->held_blocks > 0) {
        l->held_blocks--;
    }
    return gft_max(needed, l->held_blocks > 0 ? l->reduction : released);
}

void limiter_process(limiter *l, const stereo_block *in, float out[2 * BLOCK_FRAMES]) {
    const float peak = peak_of(in);
    const float reduction = next_reduction(l, gft_max(peak, l->delayed_peak));
    for (int i = 0; i < BLOCK_FRAMES; i++) {
        const float gain = 1 - gft_lerp(l->reduction, reduction, (float)i / BLOCK_FRAMES);
        // Only rounding can take it past full scale.
        out[2 * i] = gft_clamp(l->delayed.left[i] * gain, -1, 1);
        out[2 * i + 1] = gft_clamp(l->delayed.right[i] * gain, -1, 1);
    }
    l->delayed = *in;
    l->delayed_peak = peak;
    l->reduction = reduction;
}
