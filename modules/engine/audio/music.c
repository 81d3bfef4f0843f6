// The one piece of music that is playing, which SDL_mixer decodes as it goes.
#include "state.h"

static int milliseconds(float seconds) {
    return (int)(audio_fraction(seconds / 3600) * 3600e3f);
}

void audio_close_music(void) {
    audio_stream *stream = &audio->stream;
    if (stream->playing) {
        Mix_HaltMusic(); // or freeing it would wait for a fade
        Mix_FreeMusic(stream->playing);
    }
    gft_free(audio->heap, stream->file, stream->size);
    stream->playing = NULL;
    stream->file = NULL;
    stream->opened = (gft_music){0};
}

static void open_music(float fade, double position) {
    audio_stream *stream = &audio->stream;
    const gft_resource_info info = gft_resource->info(gft_handle_of(stream->music));
    const gft_music_data *data = gft_music_get(stream->music);
    audio_close_music();
    stream->opened = stream->music;
    stream->opened_once = stream->once;
    stream->version = info.version;
    stream->size = data ? data->file.size : 0;
    if (!stream->size) {
        return; // the placeholder, until the file loads
    }
    stream->file = gft_new(audio->heap, uint8_t, stream->size);
    if (stream->file) {
        memcpy(stream->file, data->file.data, stream->size);
        stream->playing = Mix_LoadMUS_RW(SDL_RWFromConstMem(stream->file, (int)stream->size), 1);
    }
    Mix_VolumeMusic((int)gft_round(audio_gain(GFT_BUS_MUSIC) * MIX_MAX_VOLUME));
    if (!stream->playing ||
        Mix_FadeInMusicPos(stream->playing, stream->once ? 1 : -1, milliseconds(fade),
                           position > 0 && position < data->seconds ? position : 0) != 0) {
        gft_log_error("cannot play %s: %s", info.path,
                      stream->file ? Mix_GetError() : "out of memory");
    }
    (stream->paused ? Mix_PauseMusic : Mix_ResumeMusic)();
}

static bool is_in_mix(void) {
    return audio_is_heard() && !audio->muted;
}

static bool is_open(void) {
    const audio_stream *stream = &audio->stream;
    return gft_same(stream->opened, stream->music) && stream->opened_once == stream->once;
}

static double length_of(gft_music music) {
    const gft_music_data *data = gft_music_get(music);
    return data ? data->seconds : 0;
}

void audio_play_music(gft_music music, gft_module owner, bool once, float fade_seconds) {
    audio_stream *stream = &audio->stream;
    const bool has_ended = is_in_mix() && stream->playing && !Mix_PlayingMusic();
    stream->owner = owner; // also if it goes on, as when the game has been reset
    if (gft_same(stream->music, music) && stream->once == once && !has_ended) {
        return;
    }
    stream->music = music;
    stream->once = once;
    stream->paused = false;
    stream->played = 0;
    if (is_in_mix() && (!is_open() || has_ended)) {
        open_music(fade_seconds, 0);
    }
}

void audio_stop_music(float fade_seconds) {
    audio->stream.music = (gft_music){0};
    if (!is_in_mix()) {
        return;
    }
    if (audio->stream.paused || !(fade_seconds > 0) ||
        !Mix_FadeOutMusic(milliseconds(fade_seconds))) {
        audio_close_music();
    }
    audio->stream.opened = (gft_music){0};
}

void audio_pause_music(bool paused) {
    audio->stream.paused = paused;
    if (is_in_mix()) {
        (paused ? Mix_PauseMusic : Mix_ResumeMusic)();
    }
}

// Brings the mix to what has happened to the music while it was not heard.
static void catch_up(void) {
    const audio_stream *stream = &audio->stream;
    const double length = gft_is_null(stream->music) ? 0 : length_of(stream->music);
    if (gft_is_null(stream->music)) {
        audio_close_music();
    } else {
        open_music(0, length > 0 ? SDL_fmod(stream->played, length) : 0);
    }
}

void audio_advance_music(void) {
    audio_stream *stream = &audio->stream;
    stream->played += stream->paused ? 0 : gft_frame->time()->real_dt;
    const double length =
        stream->once && !gft_is_null(stream->music) && !is_open() ? length_of(stream->music) : 0;
    if (length > 0 && stream->played >= length) {
        stream->music = (gft_music){0};
    }
}

void audio_follow_music(void) {
    const audio_stream *stream = &audio->stream;
    if (gft_is_null(stream->music) ? !gft_is_null(stream->opened) : !is_open()) {
        catch_up();
    } else if (stream->playing && Mix_PausedMusic() != stream->paused) {
        audio_pause_music(stream->paused);
    }
    const gft_resource_info info = gft_resource->info(gft_handle_of(stream->music));
    if (stream->playing && (!Mix_PlayingMusic() || !gft_host->module_name(stream->owner))) {
        audio_stop_music(0);
    } else if (info.state != GFT_RESOURCE_MISSING && info.version != stream->version) {
        open_music(0, stream->playing ? Mix_GetMusicPosition(stream->playing) : 0);
    }
    const int volume = (int)gft_round(audio_gain(GFT_BUS_MUSIC) * MIX_MAX_VOLUME);
    if (stream->playing && Mix_FadingMusic() == MIX_NO_FADING && Mix_VolumeMusic(-1) != volume) {
        Mix_VolumeMusic(volume);
    }
}
