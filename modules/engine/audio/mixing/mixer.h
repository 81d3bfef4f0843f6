// The mixer, which runs on SDL's audio thread.
//
// Once a frame the main thread hands it a copy of the controls, and takes a copy of its reports.
// That is all that they share but tracks, so neither waits for the other's work. The mixer touches
// no module state, calls no interface of Graft's, and frees nothing.
#ifndef AUDIO_MIXER_H
#define AUDIO_MIXER_H

#include "fade.h"
#include "limiter.h"
#include "resampler.h"

#include <SDL.h>

// For the voices and the sound sources, and as many again that are fading out.
enum { CHANNEL_COUNT = 4 * GFT_MAX_VOICES };

// What the main thread wants of a channel.
typedef struct channel_control {
    int id; // another for each use of the channel; 0 while it is free
    // These stay as they are during one use.
    track *track;
    int64_t first_frame;
    bool loop;
    bool joins_late; // it begins within a sound, even if that is at the track's frame 0
    gft_bus bus;

    float pitch;
    float volume;
    audio_fade fade; // to `volume`
    gft_vec2 sides;  // the gains on the left and on the right
    bool paused;
    bool is_ending;
    audio_fade ending; // to silence, after which it has finished
    bool stopped;      // it is to finish as soon as it can without a click
} channel_control;

typedef struct mixer_controls {
    channel_control channels[CHANNEL_COUNT];
    float buses[GFT_BUS_MUSIC + 1]; // each with the master volume in it
} mixer_controls;

// What the mixer has done with a channel.
typedef struct channel_report {
    int id;
    bool finished;   // the track will not be read again
    double position; // in the track's frames
} channel_report;

// The mixer's own run of one of the main thread's fades.
typedef struct fade_player {
    audio_fade given;
    audio_fade running;
} fade_player;

typedef struct channel_player {
    channel_report report;
    fade_player fade;
    fade_player ending;
    gft_vec2 gains;  // at the start of the next block
    gft_vec2 target; // of the gains
    int ramp_blocks; // until they are there
} channel_player;

typedef struct mixer {
    uint32_t rate; // set before the audio thread starts

    SDL_mutex *lock; // held only to copy these two
    mixer_controls shared_controls;
    channel_report shared_reports[CHANNEL_COUNT];

    // The rest is the audio thread's.
    mixer_controls controls;
    channel_player players[CHANNEL_COUNT];
    resampler resampler;
    limiter limiter;
    float output[2 * BLOCK_FRAMES];
    uint32_t frames_left; // at the end of `output`
} mixer;

// Hands over the controls, and takes the reports. Main thread.
void mixer_exchange(mixer *m, const mixer_controls *controls,
                    channel_report reports[CHANNEL_COUNT]);
// Writes the next `count` frames of interleaved stereo. Audio thread.
void mixer_render(mixer *m, float *out, uint32_t count);

#endif
