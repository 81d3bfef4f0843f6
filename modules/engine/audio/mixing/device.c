// Opens SDL's audio output, and has it call the newest build of the mixer.
//
// SDL cannot be given another callback, nor libsndfile other readers for a file that is open. So
// every build that has been attached stays in memory until the device is closed. That also lets the
// old build go on mixing during a swap, which therefore leaves no gap.
#include "device.h"

#include "residence.h"
#include "stream.h"

#include <graft/array.h>

enum { PREFERRED_RATE = 48000 };

struct device {
    uint64_t layout; // of this struct and those that it leads to, in the build that made it
    gft_allocator allocator;
    bool has_subsystem;
    SDL_AudioDeviceID id;
    GFT_ARRAY(residence *) builds;
    void (*render)(mixer *m, float *out, uint32_t count); // under the device's lock
    mixer mixer;
};

static void SDLCALL on_buffer_due(void *context, Uint8 *buffer, int size) {
    device *d = context;
    d->render(&d->mixer, (float *)buffer, (uint32_t)size / (2 * sizeof(float)));
}

// The device keeps its own rate, since our resampler is better than the one that SDL would add.
static bool open_output(device *d, int buffer_frames) {
    const SDL_AudioSpec wanted = {.freq = PREFERRED_RATE,
                                  .format = AUDIO_F32SYS,
                                  .channels = 2,
                                  .samples = (Uint16)buffer_frames,
                                  .callback = on_buffer_due,
                                  .userdata = d};
    SDL_AudioSpec got = {0};
    SDL_SetHintWithPriority(SDL_HINT_NO_SIGNAL_HANDLERS, "1", SDL_HINT_OVERRIDE);
    d->mixer.lock = SDL_CreateMutex();
    d->has_subsystem = d->mixer.lock && SDL_InitSubSystem(SDL_INIT_AUDIO) == 0;
    if (d->has_subsystem) {
        d->id = SDL_OpenAudioDevice(NULL, 0, &wanted, &got, SDL_AUDIO_ALLOW_FREQUENCY_CHANGE);
    }
    d->mixer.rate = (uint32_t)got.freq;
    return d->id != 0;
}

device *device_open(gft_allocator allocator, int buffer_frames, gft_error *error) {
    device *d = gft_new(allocator, device, 1);
    if (!d) {
        gft_fail(error, "out of memory");
        return NULL;
    }
    d->layout = sizeof *d + stream_layout();
    d->allocator = d->builds.allocator = allocator;
    resampler_init(&d->mixer.resampler);
    const bool is_open = open_output(d, buffer_frames) || gft_fail(error, "%s", SDL_GetError());
    if (!is_open || !device_attach(d, error)) {
        device_close(d);
        return NULL;
    }
    SDL_PauseAudioDevice(d->id, 0);
    return d;
}

bool device_attach(device *d, gft_error *error) {
    if (d->layout != sizeof *d + stream_layout()) {
        return gft_fail(error, "the mixer's structs have changed while it runs; restart the game");
    }
    if (d->render == mixer_render) {
        return true;
    }
    residence *build =
        gft_array_reserve(&d->builds, d->builds.count + 1) ? residence_begin() : NULL;
    if (!build) {
        return gft_fail(error, "its library cannot be kept in memory for the audio thread");
    }
    d->builds.items[d->builds.count++] = build;
    SDL_LockAudioDevice(d->id);
    d->render = mixer_render;
    SDL_UnlockAudioDevice(d->id);
    return true;
}

mixer *device_mixer(device *d) {
    return &d->mixer;
}

void device_close(device *d) {
    if (!d) {
        return;
    }
    if (d->id) {
        SDL_CloseAudioDevice(d->id);
    }
    if (d->has_subsystem) {
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
    }
    SDL_DestroyMutex(d->mixer.lock);
    for (uint32_t i = 0; i < d->builds.count; i++) {
        residence_end(d->builds.items[i]);
    }
    gft_array_free(&d->builds);
    gft_delete(d->allocator, d, 1);
}
