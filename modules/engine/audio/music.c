// The one piece of music that is playing, and those that are fading out to make way for it.
#include "mixing/stream.h"
#include "state.h"

// Each holds a copy of its file, so a game that changes its music in every frame must not pile them
// up.
enum { MOST_FADING_OUT = 3 };

// This takes in music that has ended by the frames' clock, and that the mixer has yet to finish.
static void end_channels(float seconds, bool equal_power) {
    int fading = 0;
    for (int i = 0; audio->output && i < CHANNEL_COUNT; i++) {
        channel_control *control = &audio->output->controls.channels[i];
        if (control->id == 0 || control->bus != GFT_BUS_MUSIC || control->stopped) {
            continue;
        }
        const bool was_ending = control->is_ending;
        fading += was_ending;
        control->stopped = control->paused || (was_ending && fading >= MOST_FADING_OUT);
        audio_end_within(&control->is_ending, &control->ending, seconds);
        control->ending.equal_power |= equal_power && !was_ending;
    }
}

void music_play(gft_music music, gft_module owner, bool once, float fade_seconds) {
    audio_music *now = &audio->music;
    const bool has_ended = now->channel && !channel_of(now->channel);
    if (gft_same(now->music, music) && now->once == once && !has_ended) {
        now->owner = owner; // as when the game has been reset
        return;
    }
    const bool crosses = !gft_is_null(now->music) && !now->paused && !has_ended;
    const float seconds = audio_fade_seconds(fade_seconds);
    end_channels(seconds, crosses);
    *now = (audio_music){.music = music,
                         .owner = owner,
                         .once = once,
                         .fade = {.seconds = seconds, .equal_power = crosses}};
}

void music_stop(float fade_seconds) {
    end_channels(audio_fade_seconds(fade_seconds), false);
    audio->music = (audio_music){0};
}

void music_pause(bool paused) {
    audio->music.paused = paused;
    for (int i = 0; audio->output && i < CHANNEL_COUNT; i++) {
        channel_control *control = &audio->output->controls.channels[i];
        if (control->id && control->bus == GFT_BUS_MUSIC) {
            control->paused = paused;
        }
    }
}

static void open_channel(const gft_music_data *data, double seconds) {
    audio_music *now = &audio->music;
    gft_error error;
    track *t = track_of_music(audio->heap, data, !now->once, seconds, &error);
    if (!t) {
        gft_log_error("cannot play %s: %s", gft_resource->info(gft_handle_of(now->music)).path,
                      error.message);
        return;
    }
    now->opened_at = seconds;
    now->channel = channel_start((channel_control){.track = t,
                                                   .loop = !now->once,
                                                   .joins_late = seconds > 0,
                                                   .bus = GFT_BUS_MUSIC,
                                                   .pitch = 1,
                                                   .volume = 1,
                                                   .fade = now->fade,
                                                   .sides = {1, 1},
                                                   .paused = now->paused});
    track_release(t);
}

void music_follow(void) {
    audio_music *now = &audio->music;
    const gft_resource_info info = gft_resource->info(gft_handle_of(now->music));
    if (info.state == GFT_RESOURCE_MISSING || (now->is_open && info.version == now->version) ||
        !channels_have_room()) {
        return;
    }
    const gft_music_data *data = gft_music_get(now->music);
    const channel_control *before = channel_of(now->channel);
    now->is_open = true;
    now->version = info.version;
    if (!data || !data->file.size || (before && stream_plays(before->track->stream, data->file))) {
        return;
    }
    const double seconds = before ? now->opened_at + channel_seconds(now->channel) : now->played;
    channel_stop(now->channel);
    now->channel = 0;
    open_channel(data, seconds);
}

void music_advance(float dt) {
    audio_music *now = &audio->music;
    if (gft_is_null(now->music)) {
        return;
    }
    const gft_music_data *data = gft_music_get(now->music);
    // It waits for a file that has yet to load.
    if (!now->paused && data && data->file.size) {
        now->played += dt;
        now->fade.elapsed += dt;
    }
    if (!gft_host->module_name(now->owner)) {
        music_stop(0);
    } else if (now->once && data && data->seconds > 0 && now->played >= data->seconds) {
        *now = (audio_music){0};
    }
}
