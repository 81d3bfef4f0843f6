// A polyphase resampler: a sinc under a Kaiser window, interpolated between its phases.
#include "resampler.h"

#include <math.h>

// With 48 taps, these pass up to 0.4 of the lower rate, and stop from half of it by about 85 dB.
#define CUTOFF 0.45
#define KAISER_BETA 8.6

// Sums are kept in this many lanes, which lets the compiler use vectors without reordering them.
enum { LANES = 8 };

static double bessel_i0(double x) {
    double sum = 1, term = 1;
    for (int k = 1; term > 1e-9 * sum; k++) {
        term *= x * x / (4 * k * k);
        sum += term;
    }
    return sum;
}

// The first filter's weight, not to scale, for a frame at this distance.
static double exact_weight(double distance) {
    const double edge = 2 * distance / FILTER_TAPS, angle = (double)GFT_TAU * CUTOFF * distance;
    const double sinc = angle == 0 ? 1 : sin(angle) / angle;
    return fabs(edge) < 1 ? sinc * bessel_i0(KAISER_BETA * sqrt(1 - edge * edge)) : 0;
}

// The same, looked up in one half of that filter, which is much quicker.
static float weight_at(const float *half, double distance) {
    const double place = fabs(distance) * FILTER_PHASES;
    const int index = (int)place;
    return index < FILTER_TAPS / 2 * FILTER_PHASES
               ? gft_lerp(half[index], half[index + 1], (float)(place - index))
               : 0;
}

static void fill_filter(filter *f, double width, const float *half) {
    f->largest_step = width;
    f->taps = (uint32_t)ceil(FILTER_TAPS * width / LANES) * LANES;
    f->phases = (uint32_t)ceil(FILTER_PHASES / width);
    const uint32_t before = f->taps / 2 - 1;
    for (uint32_t phase = 0; phase <= f->phases; phase++) {
        float *row = f->weights + phase * f->taps;
        const double centre = before + (double)phase / f->phases;
        double sum = 0;
        for (uint32_t tap = 0; tap < f->taps; tap++) {
            row[tap] = weight_at(half, (tap - centre) / width);
            sum += row[tap];
        }
        for (uint32_t tap = 0; tap < f->taps; tap++) {
            row[tap] *= (float)(1 / sum);
        }
    }
}

void resampler_init(resampler *r) {
    float *half = r->window[0]; // which is not in use yet
    for (int i = 0; i <= FILTER_TAPS / 2 * FILTER_PHASES; i++) {
        half[i] = (float)exact_weight((double)i / FILTER_PHASES);
    }
    for (int i = 0; i < FILTER_COUNT; i++) {
        fill_filter(&r->filters[i], (1 << i / 4) * exp2(i % 4 / 4.0), half);
    }
}

static float sum_of(const float lanes[LANES]) {
    return ((lanes[0] + lanes[4]) + (lanes[1] + lanes[5])) +
           ((lanes[2] + lanes[6]) + (lanes[3] + lanes[7]));
}

// Filters the samples with weights that lie `blend` of the way from `row` to the next.
static inline float convolve(const float *samples, const float *row, size_t taps, float blend) {
    float sums[LANES] = {0};
    for (size_t tap = 0; tap < taps; tap += LANES) {
        for (size_t lane = 0; lane < LANES; lane++) {
            const size_t at = tap + lane;
            sums[lane] += samples[at] * gft_lerp(row[at], row[taps + at], blend);
        }
    }
    return sum_of(sums);
}

// `offset`, from 0 up to 1, is how far the first frame that is made lies past a whole one.
static void filter_block(const filter *f, const float *window, double offset, double step,
                         float out[BLOCK_FRAMES]) {
    for (int i = 0; i < BLOCK_FRAMES; i++) {
        const double place = offset + i * step;
        const uint32_t whole = (uint32_t)place;
        const double phase = (place - whole) * f->phases;
        const uint32_t row = (uint32_t)phase < f->phases ? (uint32_t)phase : f->phases - 1;
        out[i] =
            convolve(window + whole, f->weights + row * f->taps, f->taps, (float)(phase - row));
    }
}

void resampler_read(resampler *r, const track *t, bool loop, double position, double step,
                    stereo_block *out) {
    const int64_t whole = (int64_t)position;
    const double offset = position - (double)whole;
    if (step == 1 && offset == 0) {
        track_read(t, loop, whole, BLOCK_FRAMES, out->left, out->right);
    } else {
        const filter *f = r->filters;
        while (f->largest_step < step && f < r->filters + FILTER_COUNT - 1) {
            f++;
        }
        const uint32_t count = (uint32_t)(offset + (BLOCK_FRAMES - 1) * step) + f->taps;
        track_read(t, loop, whole - (f->taps / 2 - 1), count, r->window[0], r->window[1]);
        filter_block(f, r->window[0], offset, step, out->left);
        if (t->channels == 2) {
            filter_block(f, r->window[1], offset, step, out->right);
        }
    }
    if (t->channels == 1) {
        memcpy(out->right, out->left, sizeof out->right);
    }
}
