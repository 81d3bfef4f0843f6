// Hearing the mix that SDL's `disk` driver captures: 48,000 stereo floats a second.
#ifndef TEST_HEARING_H
#define TEST_HEARING_H

#include "support/engine.h"

#include <graft/graft.h>

#define TURN 6.283185307179586
#define SET "{'modules': ['memory', 'resource', 'sound', 'audio']}"
#define WORLD_SET "{'modules': ['memory', 'resource', 'sound', 'audio', 'ecs', 'scene']}"
#define SOUNDS TEST_SOURCE_DIR "/tests/fixtures/sounds/"

enum { RATE = 48000, WINDOW = 2400, IN_FLIGHT = 4096, WAVE_FRAMES = 8000 };

static float heard[WINDOW][2];

static inline void capture_mix(void) {
    machine_set_variable("SDL_AUDIODRIVER", "disk");
    machine_set_variable("SDL_DISKAUDIOFILE", machine_open_funnel(sandbox_path("mix.raw")));
    // SDL for Windows would take this for the file's name, so there it mixes in real time.
    machine_set_variable("SDL_DISKAUDIODELAY", TEST_ON_WINDOWS ? NULL : "1");
}

static inline void start_with(const char *set) {
    capture_mix();
    engine_start(set);
}

static inline void start(void) {
    start_with(SET);
}

// Half a second at half of full scale.
static inline void tone_file(const char *name, int hertz) {
    static const char header[] =
        "RIFF\0\0\0\0WAVEfmt \20\0\0\0\1\0\1\0\x80\x3e\0\0\0\x7d\0\0\2\0\20\0data\x80\x3e\0";
    uint8_t file[sizeof header + sizeof(int16_t) * WAVE_FRAMES];
    memcpy(file, header, sizeof header);
    file[4] = (sizeof file - 8) & 255;
    file[5] = (sizeof file - 8) >> 8;
    for (size_t i = 0; i < WAVE_FRAMES; i++) {
        const int16_t sample = (int16_t)(16384 * sin((double)GFT_TAU * hertz * (double)i / 16000));
        memcpy(file + sizeof header + i * sizeof sample, &sample, sizeof sample);
    }
    sandbox_write_bytes(name, (gft_bytes){file, sizeof file});
}

static inline gft_sound tone(const char *name, int hertz) {
    tone_file(name, hertz);
    return gft_sound_load(name);
}

static inline long captured(void) {
    FILE *mix = machine_open(sandbox_path("mix.raw"), "rb");
    REQUIRE(mix && fseek(mix, 0, SEEK_END) == 0);
    const long frames = ftell(mix) / (long)sizeof heard[0];
    (void)fclose(mix);
    return frames;
}

// Waits for the mixer to get so far, and takes the window that begins there.
static inline void hear_from(long frame) {
    const double give_up = engine_clock() + 60;
    while (captured() < frame + WINDOW) {
        REQUIRE(engine_clock() < give_up);
        machine_nap(2);
    }
    FILE *mix = machine_open(sandbox_path("mix.raw"), "rb");
    REQUIRE(mix && fseek(mix, frame * (long)sizeof heard[0], SEEK_SET) == 0);
    REQUIRE(fread(heard, sizeof heard, 1, mix) == 1);
    (void)fclose(mix);
}

static inline void hear(void) {
    gft_test_step(1);
    hear_from(captured() + IN_FLIGHT);
}

static inline double level(int side, int hertz) {
    double real = 0, imaginary = 0;
    for (int i = 0; i < WINDOW; i++) {
        real += heard[i][side] * cos((double)GFT_TAU * hertz * (double)i / RATE);
        imaginary += heard[i][side] * sin((double)GFT_TAU * hertz * (double)i / RATE);
    }
    return 2 * sqrt(real * real + imaginary * imaginary) / WINDOW;
}

// Of three windows, so that the seam of a loop does not count.
static inline double loudest(int side, int hertz) {
    double most = 0;
    for (int i = 0; i < 3; i++) {
        hear();
        most = fmax(most, level(side, hertz));
    }
    return most;
}

#define assert_levels(hertz, left, right) \
    do { \
        assert_near(loudest(0, hertz), left, 0.03); \
        assert_near(loudest(1, hertz), right, 0.03); \
    } while (0)

// False for an MP3 file where libsndfile is older than 1.1, which must then be said. The Windows
// build makes its own. If it is false, the log is cleared.
static inline bool is_readable(const char *name) {
    if (!gft_path_ends_with(name, ".mp3") || TEST_ON_WINDOWS) {
        return true;
    }
    const gft_handle probe = gft_resource->create(gft_type_of(gft_sound), "probe.mp3",
                                                  sandbox_read_bytes(SOUNDS "tone.mp3"), NULL);
    if (gft_resource_has_loaded(probe)) {
        return true;
    }
    assert_contains(gft_resource->info(probe).error,
                    "it is MP3, which the installed libsndfile-1.0.");
    gft_test_clear_log();
    return false;
}

static inline void skip_without_mp3(void) {
    if (!is_readable(".mp3")) {
        skip();
    }
}

// A sound to write as a WAV file of floats.
typedef struct wave_desc {
    uint32_t rate;
    uint32_t frames;
    uint32_t channels;    // 1
    double hertz[9];      // by channel, of a cosine at half of full scale, or 0 for silence
    const float *samples; // in place of those
    gft_sound_loop loop;
} wave_desc;

static inline void wave_file(const char *name, wave_desc wave) {
    const uint32_t channels = wave.channels ? wave.channels : 1, size = 4 * channels * wave.frames;
    const uint32_t format[] = {16, 3 | channels << 16, wave.rate, 4 * channels * wave.rate,
                               4 * channels | 32 << 16};
    const uint32_t sampler[16] = {60, [8] = wave.loop.end > 0, [12] = wave.loop.start,
                                  wave.loop.end - 1};
    const size_t total = 44 + size + 4 + sizeof sampler;
    uint8_t *file = calloc(total, 1);
    REQUIRE(file);
    memcpy(file, "RIFFsizeWAVEfmt ", sizeof "RIFFsizeWAVEfmt ");
    memcpy(file + 4, &(uint32_t){(uint32_t)total - 8}, 4);
    memcpy(file + 16, format, sizeof format);
    memcpy(file + 36, "data", sizeof "data");
    memcpy(file + 40, &size, sizeof size);
    for (size_t i = 0; i < size / 4; i++) {
        const size_t frame = i / channels;
        const double hertz = wave.hertz[i % channels];
        const double made = hertz > 0 ? cos(TURN * hertz * (double)frame / wave.rate) / 2 : 0;
        memcpy(file + 44 + 4 * i, &(float){wave.samples ? wave.samples[i] : (float)made}, 4);
    }
    memcpy(file + 44 + size, "smpl", sizeof "smpl");
    memcpy(file + 48 + size, sampler, sizeof sampler);
    sandbox_write_bytes(name, (gft_bytes){file, total});
    free(file);
}

// A loop of 200 Hz that begins at its crest, and whose samples in the mix are at most HUM_STEP
// apart.
static inline void hum_file(const char *name) {
    wave_file(name, (wave_desc){44100, 8820, .hertz = {200}});
}

#define HUM_STEP 0.0131
// Above what a ramp of 10 ms adds to that, and far below any click.
#define SMOOTH_STEP 0.016

// What is left on the left of the window without a tone, in decibels below half of full scale.
static inline double all_but(int hertz) {
    double real = 0, imaginary = 0, rest = 0;
    for (int i = 0; i < WINDOW; i++) {
        real += heard[i][0] * cos(TURN * hertz * i / RATE) * 2 / WINDOW;
        imaginary += heard[i][0] * sin(TURN * hertz * i / RATE) * 2 / WINDOW;
    }
    for (int i = 0; i < WINDOW; i++) {
        const double angle = TURN * hertz * i / RATE;
        rest += pow(heard[i][0] - real * cos(angle) - imaginary * sin(angle), 2);
    }
    return -10 * log10(rest / WINDOW / 0.125 + 1e-20);
}

// The first frame from this one on that is not silent on the left.
static inline long onset_after(long frame) {
    for (const long give_up = captured() + 10 * RATE;; frame += WINDOW) {
        REQUIRE(frame < give_up);
        hear_from(frame);
        for (int i = 0; i < WINDOW; i++) {
            if (heard[i][0] != 0) {
                return frame + i;
            }
        }
    }
}

typedef struct extremes {
    double step; // between two samples
    double peak;
} extremes;

// On either side, in the windows that cover these frames.
static inline extremes extremes_of(long from, long to) {
    extremes most = {0};
    for (long frame = from; frame < to; frame += WINDOW - 1) {
        hear_from(frame);
        for (int i = 0; i < 2 * (WINDOW - 1); i++) {
            const float sample = heard[i / 2][i % 2];
            REQUIRE(isfinite(sample));
            most.step = fmax(most.step, fabsf(heard[i / 2 + 1][i % 2] - sample));
            most.peak = fmax(most.peak, fabsf(sample));
        }
    }
    return most;
}

// In all that has been mixed, which must have had a hum in it.
#define assert_no_click() \
    assert_near(extremes_of(0, captured()).step, HUM_STEP, SMOOTH_STEP - HUM_STEP)

#endif
