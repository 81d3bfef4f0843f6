// Adds voices, music and sources to captures, so that what is heard follows the restored world.
// Those of modules that are not saved, such as a menu's, play on.
#include "state.h"

#include <graft/capture.h>

// A voice's `owner` and `channel` mean nothing in another process.
GFT_STRUCT(audio_saved_voice, (gft_name, owner), (audio_voice, voice));

GFT_STRUCT(audio_capture,
    (array(gft_name), modules), // whose sound this is
    (array(audio_saved_voice), voices),
    (uint64_t, rounds),
    (gft_vec3, ears),
    (gft_quat, facing),
    (gft_music, music),
    (gft_name, music_owner),
    (bool, music_once),
    (bool, music_paused),
    (bool, is_listener_set),
    (array(audio_source), sources),
    // Only a keyframe has these.
    (double, music_played),
    (fixed(float, 3), buses));

static bool is_among(const audio_capture *saved, gft_module module) {
    const char *name = gft_host->module_name(module);
    bool found = false;
    for (uint32_t i = 0; name && i < saved->modules.count; i++) {
        found |= saved->modules.items[i].text == name;
    }
    return found;
}

static bool capture_sources(audio_capture *saved) {
    bool taken = true;
    for (uint32_t slot = 0; taken && slot < audio->sources.capacity; slot++) {
        if (gft_map_used(&audio->sources, slot)) {
            audio_source copy = audio->sources.items[slot];
            copy.channel = 0;
            taken = gft_array_push(&saved->sources, copy);
        }
    }
    return taken;
}

static bool capture(void *value) {
    audio_capture *saved = value;
    audio_catch_up();
    *saved = (audio_capture){.rounds = audio->rounds,
                             .ears = audio->ears,
                             .facing = audio->facing,
                             .is_listener_set = audio->is_listener_set};
    bool taken = capture_sources(saved);
    gft_module_info info;
    for (uint32_t i = 0; taken && gft_host->module_at(i, &info); i++) {
        taken = info.not_saved || gft_array_push(&saved->modules, (gft_name){info.name});
    }
    for (uint32_t i = 0; taken && i < audio->voices.count; i++) {
        audio_saved_voice copy = {{gft_host->module_name(audio->voices.items[i].owner)},
                                  audio->voices.items[i]};
        copy.voice.owner = (gft_module){0};
        copy.voice.channel = 0;
        taken =
            !is_among(saved, audio->voices.items[i].owner) || gft_array_push(&saved->voices, copy);
    }
    if (!gft_is_null(audio->music.music) && is_among(saved, audio->music.owner)) {
        saved->music = audio->music.music;
        saved->music_owner = (gft_name){gft_host->module_name(audio->music.owner)};
        saved->music_once = audio->music.once;
        saved->music_paused = audio->music.paused;
    }
    if (gft_capture->context()->kind == GFT_CAPTURE_KEYFRAME) {
        saved->music_played = audio->music.played;
        memcpy(saved->buses, audio->buses, sizeof saved->buses);
    }
    return taken;
}

// Null if it is not in the run.
static gft_module module_named(gft_name name) {
    gft_module_info info;
    for (uint32_t i = 0; gft_host->module_at(i, &info); i++) {
        if (info.name == name.text) {
            return info.module;
        }
    }
    return (gft_module){0};
}

// A loop that is in both worlds goes on without a gap.
static bool goes_on(const audio_capture *saved, const audio_voice *live) {
    bool found = false;
    for (uint32_t i = 0; live->loop && i < saved->voices.count; i++) {
        const audio_voice *voice = &saved->voices.items[i].voice;
        found |= voice->loop && gft_same(voice->handle, live->handle) &&
                 gft_same(voice->sound, live->sound);
    }
    return found;
}

static void restore_voices(const audio_capture *saved) {
    for (uint32_t i = audio->voices.count; i-- > 0;) {
        const audio_voice *live = &audio->voices.items[i];
        if (is_among(saved, live->owner) && !goes_on(saved, live)) {
            voice_stop(live->handle);
        }
    }
    for (uint32_t i = 0; i < saved->voices.count; i++) {
        audio_voice voice = saved->voices.items[i].voice;
        const audio_voice *live = voice_of(voice.handle);
        voice.owner = module_named(saved->voices.items[i].owner);
        if (gft_is_null(voice.handle) || gft_is_null(voice.owner)) {
            continue;
        }
        if (!live) {
            voice_add(voice);
            continue;
        }
        // It goes to the end, so that the voices are in the order that they had.
        voice.channel = live->channel;
        voice.sound = live->sound;
        voice.length = live->length;
        gft_array_remove(&audio->voices, (uint32_t)(live - audio->voices.items));
        audio->voices.items[audio->voices.count++] = voice;
    }
}

static void restore_music(const audio_capture *saved) {
    const gft_module owner = module_named(saved->music_owner);
    if (!gft_is_null(audio->music.music) && !is_among(saved, audio->music.owner)) {
        return;
    }
    if (!gft_is_null(saved->music) && !gft_is_null(owner)) {
        music_play(saved->music, owner, saved->music_once, 0);
        music_pause(saved->music_paused);
    } else if (!gft_is_null(audio->music.music)) {
        music_stop(0);
    }
}

// The frames that follow must find each voice as they did, also one whose sound has been freed.
static void rewind_voices(const audio_capture *saved) {
    for (uint32_t i = audio->voices.count; i-- > 0;) {
        if (is_among(saved, audio->voices.items[i].owner)) {
            gft_array_remove(&audio->voices, i);
        }
    }
    for (uint32_t i = 0; i < saved->voices.count && audio->voices.count < GFT_MAX_VOICES; i++) {
        audio_voice voice = saved->voices.items[i].voice;
        voice.owner = module_named(saved->voices.items[i].owner);
        voice.channel = 0;
        if (!gft_is_null(voice.handle) && !gft_is_null(voice.owner)) {
            audio->voices.items[audio->voices.count++] = voice;
        }
    }
}

static void rewind_all(const audio_capture *saved) {
    playback_mute();
    rewind_voices(saved);
    restore_music(saved);
    if (gft_same(audio->music.music, saved->music)) {
        audio->music.played = saved->music_played > 0 ? SDL_min(saved->music_played, 1e9) : 0;
    }
    for (size_t bus = 0; bus < GFT_COUNT(audio->buses); bus++) {
        audio->buses[bus] = audio_fraction(saved->buses[bus]);
    }
}

static void restore(const void *value) {
    const audio_capture *saved = value;
    audio_catch_up();
    if (gft_capture->context()->kind == GFT_CAPTURE_KEYFRAME) {
        rewind_all(saved);
    } else {
        restore_voices(saved);
        restore_music(saved);
    }
    sources_restore(saved->sources.items, saved->sources.count);
    audio->rounds = saved->rounds;
    // An older save tells only by the listener's place that it was set.
    audio->is_listener_set = saved->is_listener_set || gft_vec3_length_squared(saved->ears) > 0;
    audio->ears = saved->ears;
    audio->facing = saved->facing;
}

// Nothing could stop it any more.
static void stop_orphan(gft_handle handle) {
    audio_submit(
        (audio_command){.verb = AUDIO_STOP, .voice.handle = gft_handle_as(gft_voice, handle)});
}

void audio_attach_capture(void) {
    gft_capture->participant(&(gft_participant){.struct_size = sizeof(gft_participant),
                                                .type = gft_type_of(audio_capture),
                                                .capture = capture,
                                                .restore = restore,
                                                .handle_type = gft_type_of(gft_voice),
                                                .orphaned = stop_orphan,
                                                .unchecked = true});
}
