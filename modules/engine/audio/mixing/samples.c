// Brings decoded samples to the form that is mixed, and finds places in loops.
#include "samples.h"

#include "../decoding/decoding.h"

// A float file may go this far past full scale. Any louder sample would have the limiter duck all.
#define LOUDEST 2.0f
// Anything quieter is silence, which keeps slow subnormal numbers out of the filters.
#define QUIETEST 1e-12f
#define HALF_POWER 0.70710678f
#define LONGEST_SECONDS 1e9

static float sanitize(float sample) {
    return gft_abs(sample) > QUIETEST ? gft_clamp(sample, -LOUDEST, LOUDEST) : 0;
}

// The channels of each count: Left, Right, Centre, Effects of low frequency, and in lower case the
// surrounds on the left, on the right and behind.
static const char *const layouts[MOST_CHANNELS + 1] = {
    [3] = "LRC", [4] = "LRlr", [5] = "LRClr", [6] = "LRCElr", [7] = "LRCEclr", [8] = "LRCElrlr"};

// The centre and the surrounds are 3 dB down, and the low frequency effects are left out.
static gft_vec2 weights_of(char speaker) {
    switch (speaker) {
    case 'L':
        return (gft_vec2){1, 0};
    case 'R':
        return (gft_vec2){0, 1};
    case 'C':
        return (gft_vec2){HALF_POWER, HALF_POWER};
    case 'l':
        return (gft_vec2){HALF_POWER, 0};
    case 'r':
        return (gft_vec2){0, HALF_POWER};
    case 'c':
        return (gft_vec2){0.5f, 0.5f};
    default:
        return (gft_vec2){0, 0};
    }
}

static void mix_down(float *out, const float *in, uint32_t count, const char *layout) {
    const size_t channels = strlen(layout);
    memset(out, 0, (size_t)count * 2 * sizeof *out);
    for (size_t channel = 0; channel < channels; channel++) {
        const gft_vec2 weights = weights_of(layout[channel]);
        for (size_t frame = 0; frame < count; frame++) {
            const float sample = sanitize(in[frame * channels + channel]);
            out[2 * frame] += sample * weights.x;
            out[2 * frame + 1] += sample * weights.y;
        }
    }
}

void samples_convert(float *out, const float *in, uint32_t count, uint32_t channels) {
    if (layouts[channels]) {
        mix_down(out, in, count, layouts[channels]);
        return;
    }
    for (size_t i = 0; i < (size_t)count * channels; i++) {
        out[i] = sanitize(in[i]);
    }
}

gft_sound_loop samples_loop(gft_sound_loop given, uint32_t frames) {
    const uint32_t end = given.end < frames ? given.end : frames;
    return given.start < end ? (gft_sound_loop){given.start, end} : (gft_sound_loop){0, frames};
}

uint32_t samples_wrap(gft_sound_loop loop, uint64_t heard) {
    return (uint32_t)(heard < loop.end ? heard
                                       : loop.start + (heard - loop.end) % (loop.end - loop.start));
}

int64_t samples_in(double seconds, uint32_t rate) {
    return seconds > 0 ? (int64_t)((seconds < LONGEST_SECONDS ? seconds : LONGEST_SECONDS) * rate)
                       : 0;
}
