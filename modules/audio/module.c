// The audio module: opens the sound device, or a silent stand-in, and keeps the mix up to date.
#include "state.h"

// With a NULL driver, SDL chooses.
static bool open_device(const char *driver) {
    if (driver) {
        SDL_SetHintWithPriority(SDL_HINT_AUDIODRIVER, driver, SDL_HINT_OVERRIDE);
    }
    const bool started = SDL_InitSubSystem(SDL_INIT_AUDIO) == 0;
    SDL_ResetHint(SDL_HINT_AUDIODRIVER);
    const int buffer = SDL_clamp(settings->buffer, 64, 8192);
    if (started && Mix_OpenAudioDevice(MIX_RATE, AUDIO_F32SYS, 2, buffer, NULL, 0) == 0) {
        return true;
    }
    if (started) {
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
    }
    return false;
}

// SDL's `disk` driver is no device, but a way to capture the mix.
static bool open_output(void) {
    const char *chosen = SDL_getenv("SDL_AUDIODRIVER");
    if (!gft_host->options()->headless || (chosen && strcmp(chosen, "disk") == 0)) {
        if (open_device(NULL)) {
            return true;
        }
        gft_log_warning("there is no sound device (%s), so the game is silent", SDL_GetError());
    }
    return open_device("dummy");
}

static void init(void) {
    SDL_SetHintWithPriority(SDL_HINT_NO_SIGNAL_HANDLERS, "1", SDL_HINT_OVERRIDE);
    audio->heap = audio->clips.allocator = audio->voices.allocator = gft_memory->heap();
    audio->chunks = gft_new(audio->heap, Mix_Chunk, MIX_CHANNEL_COUNT);
    if (!audio->chunks || !open_output()) {
        gft_module_fail("sound cannot be mixed: %s",
                        audio->chunks ? SDL_GetError() : "out of memory");
        gft_delete(audio->heap, audio->chunks, MIX_CHANNEL_COUNT);
        return;
    }
    Mix_AllocateChannels(MIX_CHANNEL_COUNT);
}

static void shutdown(void) {
    audio_close_music();
    audio_free_clips();
    Mix_CloseAudio();
    Mix_Quit();
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
    gft_delete(audio->heap, audio->chunks, MIX_CHANNEL_COUNT);
}

bool audio_is_in_reach(void) {
    if (gft_jobs->in_loop() && gft_jobs->worker() == 0 && !audio->has_complained) {
        audio->has_complained = true;
        gft_log_error("%s: a parallel system cannot start or stop sound; make it `serial`, or post "
                      "an event",
                      gft_host->module_name(gft_host->caller()));
    }
    return !gft_jobs->in_loop();
}

static void follow(void) {
    audio_follow_clips();
    audio_advance_voices();
    audio_follow_music();
}

static void set_listener(gft_vec3 position, gft_quat rotation) {
    audio->ears = position;
    audio->facing = gft_quat_normalize(rotation);
}

static void set_bus_volume(gft_bus bus, float volume) {
    GFT_ASSERT((unsigned)bus < GFT_COUNT(audio->buses));
    audio->buses[bus] = audio_fraction(volume);
}

static void attach(void) {
    audio_attach_loaders();
    gft_frame->hook(GFT_PHASE_TRANSFORMS, "follow", follow);
}

static const gft_audio_api api = {
    .play = audio_play,
    .stop = audio_stop,
    .playing = audio_playing,
    .set_volume = audio_set_volume,
    .set_pan = audio_set_pan,
    .set_position = audio_set_position,
    .set_listener = set_listener,
    .play_music = audio_play_music,
    .stop_music = audio_stop_music,
    .pause_music = audio_pause_music,
    .set_bus_volume = set_bus_volume,
};

GFT_MODULE(audio, provides(audio, api), uses(resource), uses(memory), uses(frame), uses(jobs),
           state(audio), settings(settings), init, attach, shutdown, not_saved);
