// The audio module's lasting state, and what its files share.
//
// SDL_mixer's thread reads only memory that this module owns, never a resource's, and holds no
// callback into it. So both resources and this module can be replaced while sound plays.
#ifndef AUDIO_STATE_H
#define AUDIO_STATE_H

#include <graft/audio.h>
#include <graft/capture.h>
#include <graft/frame.h>
#include <graft/jobs.h>
#include <graft/map.h>
#include <graft/memory.h>
#include <graft/module.h>
#include <graft/platform.h>

#include <SDL.h>
#include <SDL_mixer.h>

enum { LONGEST_CLIP_SECONDS = 600, ENCORE_BYTES = 8192 };

// The mix is always this, in floats; SDL converts it for the device. There are spare channels since
// the end of a sound is still being mixed when its voice has gone.
enum {
    MIX_RATE = 48000,
    MIX_FRAME_SIZE = 2 * sizeof(float),
    MIX_CHANNEL_COUNT = 2 * GFT_MAX_VOICES
};

// A sound in the mix's format.
GFT_STRUCT(audio_clip,
    (gft_sound, sound),
    (uint32_t, version),
    (foreign(uint8_t), samples),
    (uint32_t, size));

GFT_STRUCT(audio_voice,
    (gft_voice, handle),
    (gft_sound, sound),
    (gft_module, owner),
    (int, channel), // -1 if it is not being mixed
    (float, volume),
    (float, pan),
    (bool, loop),
    (float, range),
    (gft_vec3, position),
    (double, played),  // seconds
    (double, length),
    (bool, silent)); // it was started by a step that is not to be heard

GFT_STRUCT(audio_stream,
    (gft_music, music),
    (gft_module, owner),
    (gft_music, opened), // what `playing` is of, which lags behind `music` while nothing is heard
    (bool, opened_once),
    (double, played), // seconds, by the frames' clock
    (uint32_t, version),
    (foreign(Mix_Music), playing),
    (foreign(uint8_t), file),
    (size_t, size),
    (bool, once),
    (bool, paused));

GFT_ENUM(audio_verb, AUDIO_PLAY, AUDIO_STOP, AUDIO_SET_VOLUME, AUDIO_SET_PAN, AUDIO_SET_POSITION,
    AUDIO_SET_LISTENER, AUDIO_SET_BUS_VOLUME, AUDIO_PLAY_MUSIC, AUDIO_STOP_MUSIC, AUDIO_PAUSE_MUSIC);

// One call of gft_audio that changes something. Each verb uses some of the arguments.
GFT_STRUCT(audio_command,
    (audio_verb, verb),
    (audio_voice, voice),
    (gft_quat, rotation),
    (gft_bus, bus),
    (gft_music, music),
    (float, fade),
    (bool, once),
    (bool, paused),
    // These three put the commands of parallel loops in order.
    (uint64_t, loop),
    (uint32_t, block),
    (uint32_t, number));

// What the waiting commands do to a voice.
GFT_STRUCT(audio_outlook,
    (bool, started),
    (uint64_t, stopped_in)); // the first loop in which a block stopped it, or 0

// The commands from parallel loops that have yet to be carried out. It is all under the lock.
GFT_STRUCT(audio_backlog,
    (foreign(gft_lock), lock),
    (array(audio_command), commands),
    (map(audio_outlook), outlooks), // by voice
    (map(bool), stops),             // by voice and block, in any of the loops
    (uint64_t, loop),               // the last in which a voice was started
    (map(uint32_t), starts)); // in that loop, by block

GFT_STATE(audio_state, audio,
    (gft_allocator, heap),
    (foreign(Mix_Chunk), chunks), // what each channel plays: a clip, or the rest of one
    (map(audio_clip), clips),     // by the sound's handle
    (array(audio_voice), voices), // oldest first, with room for GFT_MAX_VOICES
    (uint64_t, rounds),           // of starting voices, each a call or a loop; handles come from it
    (audio_backlog, backlog),
    (audio_stream, stream),
    (gft_vec3, ears),
    (gft_quat, facing),
    (fixed(float, 3), buses, {1, 1, 1}),
    (bool, muted)); // the voices and the music go on, with nothing of them in the mix

GFT_SETTINGS(audio_settings, settings,
    (float, volume, 1),
    (int, buffer, 1024)); // frames that are mixed at once, at the start: fewer are heard sooner

static inline float audio_gain(gft_bus bus) {
    return gft_clamp(settings->volume, 0, 1) * audio->buses[GFT_BUS_MASTER] * audio->buses[bus];
}

// Whether the game is to be heard at this moment.
static inline bool audio_is_heard(void) {
    const gft_time *time = gft_frame->time();
    return !time->held && (!time->resimulating || time->looping);
}

// From 0 to 1, whatever it is given.
static inline float audio_fraction(float value) {
    return value > 0 ? gft_min(value, 1) : 0;
}

// commands.c

// Carries out the command, or in a parallel loop, keeps it until the loop is over.
void audio_submit(audio_command command);
// The same for a new voice, which it gives a handle.
gft_voice audio_submit_voice(audio_voice voice);
bool audio_playing(gft_voice handle);
// Carries out what parallel loops have asked for. Main thread, outside those.
void audio_catch_up(void);

// capture.c. Has captures keep the voices and the music.
void audio_attach_capture(void);

// clips.c. NULL, with an error in the log, if the sound cannot be converted.
const audio_clip *audio_clip_of(gft_sound sound);
// Converts the sound again, as it is now.
void audio_refill_clip(audio_clip *clip);
void audio_remove_clip(audio_clip *clip);
void audio_free_clips(void);

// voices.c

// NULL for a null or stale handle.
audio_voice *audio_voice_of(gft_voice handle);
// Starts it from where it has `played` to, if there is room or another can make way.
void audio_add_voice(audio_voice voice);
void audio_stop_voice(gft_voice handle);
void audio_advance_voices(void);
// Takes every voice out of the mix.
void audio_mute_voices(void);
// Puts each voice back in the mix, from where it has got to.
void audio_unmute_voices(void);
// Replaces the clips whose sounds have changed, and frees those whose sounds have gone.
void audio_follow_clips(void);

// music.c
void audio_play_music(gft_music music, gft_module owner, bool once, float fade_seconds);
void audio_stop_music(float fade_seconds);
void audio_pause_music(bool paused);
void audio_advance_music(void);
// Call only while the game is heard.
void audio_follow_music(void);
void audio_close_music(void);

// Takes the voices and the music out of the mix, until the first frame that is heard.
static inline void audio_mute(void) {
    if (!audio->muted) {
        audio_mute_voices();
        audio_close_music();
    }
    audio->muted = true;
}

// rates.c. Makes an Ogg Vorbis or FLAC file say that it has the mix's rate, and returns its true
// one. With any other file it returns 0 and changes nothing.
uint32_t audio_relabel(uint8_t *file, size_t size);

// mp3.c. Such a file cannot claim another rate, so it is made longer instead.
// Repeats the start of an MP3 file after its end, in up to ENCORE_BYTES, and returns its new size.
// 0 unless the file states its length: any other ends in the encoder's padding.
size_t audio_mp3_prolong(uint8_t *file, size_t size);

typedef struct audio_span {
    double begin; // both in seconds
    double end;
} audio_span;

// The sound itself, within the `decoded` seconds. mpg123 leaves out the tag and the encoder's gaps,
// and the decoder that SDL_mixer brings along does not.
audio_span audio_mp3_span(gft_bytes file, double decoded);

// loaders.c
void audio_attach_loaders(void);

#endif
