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
    audio->backlog.lock = gft_platform->create_lock();
    const bool has_memory =
        audio->chunks && audio->backlog.lock && gft_array_reserve(&audio->voices, GFT_MAX_VOICES);
    if (!has_memory || !open_output()) {
        gft_module_fail("sound cannot be mixed: %s", has_memory ? SDL_GetError() : "out of memory");
        gft_platform->destroy_lock(audio->backlog.lock);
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
    gft_platform->destroy_lock(audio->backlog.lock);
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
    gft_delete(audio->heap, audio->chunks, MIX_CHANNEL_COUNT);
}

static void follow(void) {
    audio_catch_up();
    if (!audio_is_heard()) {
        audio_mute();
    }
    audio_follow_clips();
    if (audio->muted && audio_is_heard()) {
        audio->muted = false;
        audio_unmute_voices();
    }
    if (!audio->muted) {
        audio_follow_music();
    }
    if (!gft_frame->time()->held) {
        audio_advance_voices();
        audio_advance_music();
    }
}

static gft_voice play(gft_sound sound, const gft_voice_desc *given) {
    gft_voice_desc desc;
    gft_desc_copy(gft_voice_desc, &desc, given);
    if (gft_resource->info(gft_handle_of(sound)).state == GFT_RESOURCE_MISSING) {
        return (gft_voice){0};
    }
    return audio_submit_voice((audio_voice){.sound = sound,
                                            .owner = gft_host->caller(),
                                            .volume = desc.volume == 0 ? 1 : desc.volume,
                                            .pan = desc.pan,
                                            .loop = desc.loop,
                                            .range = desc.range,
                                            .position = desc.position,
                                            .silent = gft_frame->time()->extra_step});
}

static void stop(gft_voice voice) {
    audio_submit((audio_command){.verb = AUDIO_STOP, .voice.handle = voice});
}

static void set_volume(gft_voice voice, float volume) {
    audio_submit(
        (audio_command){.verb = AUDIO_SET_VOLUME, .voice = {.handle = voice, .volume = volume}});
}

static void set_pan(gft_voice voice, float pan) {
    audio_submit((audio_command){.verb = AUDIO_SET_PAN, .voice = {.handle = voice, .pan = pan}});
}

static void set_position(gft_voice voice, gft_vec3 position) {
    audio_submit((audio_command){.verb = AUDIO_SET_POSITION,
                                 .voice = {.handle = voice, .position = position}});
}

static void set_listener(gft_vec3 position, gft_quat rotation) {
    audio_submit((audio_command){
        .verb = AUDIO_SET_LISTENER, .voice.position = position, .rotation = rotation});
}

static void play_music(gft_music music, const gft_music_desc *given) {
    gft_music_desc desc;
    gft_desc_copy(gft_music_desc, &desc, given);
    audio_submit((audio_command){.verb = AUDIO_PLAY_MUSIC,
                                 .voice.owner = gft_host->caller(),
                                 .music = music,
                                 .fade = desc.fade,
                                 .once = desc.once});
}

static void stop_music(float fade_seconds) {
    audio_submit((audio_command){.verb = AUDIO_STOP_MUSIC, .fade = fade_seconds});
}

static void pause_music(bool paused) {
    audio_submit((audio_command){.verb = AUDIO_PAUSE_MUSIC, .paused = paused});
}

static void set_bus_volume(gft_bus bus, float volume) {
    GFT_ASSERT((unsigned)bus < GFT_COUNT(audio->buses));
    audio_submit((audio_command){.verb = AUDIO_SET_BUS_VOLUME, .voice.volume = volume, .bus = bus});
}

static void attach(void) {
    audio_attach_loaders();
    audio_attach_capture();
    // After each step, so that the next one finds the same however the steps fall into frames.
    gft_frame->bracket(GFT_PHASE_STEP, "catch_up", NULL, audio_catch_up);
    gft_frame->hook(GFT_PHASE_TRANSFORMS, "follow", follow);
}

static const gft_audio_api api = {
    .play = play,
    .stop = stop,
    .playing = audio_playing,
    .set_volume = set_volume,
    .set_pan = set_pan,
    .set_position = set_position,
    .set_listener = set_listener,
    .play_music = play_music,
    .stop_music = stop_music,
    .pause_music = pause_music,
    .set_bus_volume = set_bus_volume,
};

GFT_MODULE(audio, provides(audio, api), uses(resource), uses(memory), uses(frame), uses(jobs),
           uses(platform), uses(capture), state(audio), settings(settings), init, attach, shutdown,
           not_saved);
