// The work of each frame: voices, music and sources move on, and the mixer is told what is heard.
#include "state.h"

void playback_mute(void) {
    if (audio->muted) {
        return;
    }
    audio->muted = true;
    channels_stop_all();
    for (uint32_t i = 0; i < audio->voices.count; i++) {
        audio->voices.items[i].channel = 0;
    }
    for (uint32_t slot = 0; slot < audio->sources.capacity; slot++) {
        if (gft_map_used(&audio->sources, slot)) {
            audio->sources.items[slot].channel = 0;
        }
    }
    audio->music.channel = 0;
    audio->music.is_open = false;
}

static bool is_mixed(void) {
    return audio->output && !audio->muted;
}

void playback_advance(void) {
    const gft_time *time = gft_frame->time();
    if (time->held || (time->resimulating && !time->looping)) {
        playback_mute();
    } else {
        audio->muted = false;
    }
    const audio_listener listener = is_mixed() ? listener_find(false) : (audio_listener){0};
    clips_follow();
    voices_follow(is_mixed() ? &listener : NULL);
    if (is_mixed()) {
        music_follow();
    }
    if (!time->held) {
        voices_advance(time->real_dt);
        music_advance(time->real_dt);
    }
}

void playback_publish(void) {
    const gft_time *time = gft_frame->time();
    const audio_listener listener = is_mixed() ? listener_find(true) : (audio_listener){0};
    if (!time->held) {
        sources_follow(is_mixed() ? &listener : NULL, time->real_dt);
    }
    channels_publish();
}
