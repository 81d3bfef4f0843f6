// Keeps the mix within full scale by turning it down, and leaves a mix that is within it as it is.
#ifndef AUDIO_LIMITER_H
#define AUDIO_LIMITER_H

#include "block.h"

// All zero is a limiter at rest.
typedef struct limiter {
    stereo_block delayed;
    float delayed_peak;
    float reduction; // 1 less the gain, at the start of `delayed`
    int held_blocks; // that must pass before the gain may rise
} limiter;

// Takes a block, and writes the one before it as interleaved frames. Audio thread.
void limiter_process(limiter *l, const stereo_block *in, float out[2 * BLOCK_FRAMES]);

#endif
