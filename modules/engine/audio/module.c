// The audio module: its interface, and its life in the run. state.h describes its layers.
#include "decoding/decoding.h"
#include "state.h"

#include <graft/capture.h>
#include <graft/jobs.h>
#include <graft/memory.h>
#include <graft/view.h>

static void init(void) {
    audio->heap = gft_memory->heap();
    audio->clips.allocator = audio->voices.allocator = audio->sources.allocator = audio->heap;
    audio->facing = gft_quat_identity();
    audio->backlog.lock = gft_platform->create_lock();
    if (!audio->backlog.lock || !gft_array_reserve(&audio->voices, GFT_MAX_VOICES)) {
        gft_module_fail("sound cannot be mixed: out of memory");
        gft_platform->destroy_lock(audio->backlog.lock);
        return;
    }
    channels_open();
}

static void shutdown(void) {
    channels_close();
    clips_free();
    gft_platform->destroy_lock(audio->backlog.lock);
}

static void follow(void) {
    audio_catch_up();
    playback_advance();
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
                                            .pitch = 1,
                                            .loop = desc.loop,
                                            .range = desc.range,
                                            .position = desc.position,
                                            .silent = gft_frame->time()->extra_step});
}

static void stop(gft_voice voice) {
    audio_submit((audio_command){.verb = AUDIO_STOP, .voice.handle = voice});
}

static void fade_to(gft_voice voice, float volume, float seconds) {
    audio_submit((audio_command){
        .verb = AUDIO_FADE_TO, .voice = {.handle = voice, .volume = volume}, .fade = seconds});
}

static void fade_in(gft_voice voice, float seconds) {
    audio_submit((audio_command){.verb = AUDIO_FADE_IN, .voice.handle = voice, .fade = seconds});
}

static void fade_out(gft_voice voice, float seconds) {
    audio_submit((audio_command){.verb = AUDIO_FADE_OUT, .voice.handle = voice, .fade = seconds});
}

static void set_volume(gft_voice voice, float volume) {
    fade_to(voice, volume, 0);
}

static void set_pitch(gft_voice voice, float pitch) {
    audio_submit(
        (audio_command){.verb = AUDIO_SET_PITCH, .voice = {.handle = voice, .pitch = pitch}});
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
    gft_error error;
    if (audio->output && !device_attach(audio->output->device, &error)) {
        gft_module_fail("%s", error.message);
        return;
    }
    loaders_attach();
    audio_attach_capture();
    // After each step, so that the next one finds the same however the steps fall into frames.
    gft_frame->bracket(GFT_PHASE_STEP, "catch_up", NULL, audio_catch_up);
    gft_frame->hook(GFT_PHASE_TRANSFORMS, "follow", follow);
    gft_frame->bracket(GFT_PHASE_TRANSFORMS, "publish", NULL, playback_publish);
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
    .set_pitch = set_pitch,
    .fade_in = fade_in,
    .fade_to = fade_to,
    .fade_out = fade_out,
};

GFT_MODULE(audio, provides(audio, api), uses(resource), uses(memory), uses(frame), uses(jobs),
           uses(platform), uses(capture), optional(ecs), state(audio), settings(settings), init,
           attach, shutdown, not_saved,
           shipped_for("WAVEfmt OggS fLaC .wav \"sound_source\" \"listener\""),
           components(gft_sound_source, gft_listener));
