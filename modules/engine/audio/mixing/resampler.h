// Plays a track at any speed, through a windowed sinc filter that leaves out images and aliases.
#ifndef AUDIO_RESAMPLER_H
#define AUDIO_RESAMPLER_H

#include "block.h"
#include "track.h"

enum {
    // A track that is read faster than the mix needs a lower cutoff, and so a wider filter. There
    // is
    // one for each quarter of an octave, up to WIDEST_FILTER times the first.
    FILTER_COUNT = 17,
    WIDEST_FILTER = 16,
    FILTER_TAPS = 48,    // of the first
    FILTER_PHASES = 256, // of the first; the wider ones are smoother, and need fewer
    FILTER_WEIGHTS = FILTER_TAPS * FILTER_PHASES * 5 / 4,
    LARGEST_STEP = 128,
    WINDOW_FRAMES = BLOCK_FRAMES * LARGEST_STEP + FILTER_TAPS * WIDEST_FILTER + 1,
};

typedef struct filter {
    double largest_step;
    uint32_t taps;
    uint32_t phases;
    float weights[FILTER_WEIGHTS]; // a row of `taps` for each phase, and one more
} filter;

typedef struct resampler {
    filter filters[FILTER_COUNT];
    float window[2][WINDOW_FRAMES]; // the frames that one block is made from
} resampler;

// Works out the filters. Any thread.
void resampler_init(resampler *r);
// Makes a block from the track, from frame `position` on, with `step` of its frames, at most
// LARGEST_STEP, to each of the block's. Audio thread.
void resampler_read(resampler *r, const track *t, bool loop, double position, double step,
                    stereo_block *out);

#endif
