// The audio module's lasting state, and what its files share. All of it is for the main thread.
//
// Voices and music are the game's: they go by the frames' clock, with or without a device. Once a
// frame, the mixer's channels are made to follow them. Each file calls only those before it here,
// which all come after decoding/ and mixing/.
#ifndef AUDIO_STATE_H
#define AUDIO_STATE_H

#include "mixing/device.h"

#include <graft/audio.h>
#include <graft/ecs.h>
#include <graft/frame.h>
#include <graft/map.h>
#include <graft/module.h>
#include <graft/platform.h>

// The main thread's side of the mixer.
typedef struct audio_output {
    device *device;
    mixer_controls controls;
    channel_report reports[CHANNEL_COUNT];
    int uses; // of channels so far, from which their ids come
} audio_output;

// A sound as it is played.
GFT_STRUCT(audio_clip,
    (gft_sound, sound),
    (uint32_t, version),
    (double, length),        // seconds; 0 if it cannot be played
    (foreign(track), track), // NULL then, and with no device
    (bool, is_in_use)); // since clips_follow

// Saves hold this, so its fields keep their names and meanings.
GFT_STRUCT(audio_voice,
    (gft_voice, handle),
    (gft_sound, sound),
    (gft_module, owner),
    (int, channel), // 0 until it is given one
    (float, volume),
    (float, pan),
    (bool, loop),
    (float, range),
    (gft_vec3, position),
    (double, played), // seconds of the sound
    (double, length),
    (bool, silent), // it was started by a step that is not to be heard
    (float, pitch, 1),
    (audio_fade, fade), // to `volume`
    (bool, is_ending),
    (audio_fade, ending));

GFT_STRUCT(audio_music,
    (gft_music, music), // null if none is playing
    (gft_module, owner),
    (bool, once),
    (bool, paused),
    (double, played), // seconds
    (audio_fade, fade),
    (bool, is_open), // `channel` was started for it, or could not be
    (int, channel),
    (uint32_t, version),     // of the file that was opened
    (double, opened_at)); // seconds into the music

// An entity's gft_sound_source that is enabled.
GFT_STRUCT(audio_source,
    (gft_entity, entity),
    (gft_sound, sound),
    (bool, loop),
    (double, played), // seconds of the sound
    (int, channel),   // 0 while it is not heard
    (bool, is_seen)); // in the world, in this frame

GFT_ENUM(audio_verb, AUDIO_PLAY, AUDIO_STOP, AUDIO_FADE_TO, AUDIO_SET_PAN, AUDIO_SET_POSITION,
    AUDIO_SET_LISTENER, AUDIO_SET_BUS_VOLUME, AUDIO_PLAY_MUSIC, AUDIO_STOP_MUSIC, AUDIO_PAUSE_MUSIC,
    AUDIO_SET_PITCH, AUDIO_FADE_IN, AUDIO_FADE_OUT);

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
    (foreign(audio_output), output), // NULL with no device
    (map(audio_clip), clips),        // by the sound's handle
    (array(audio_voice), voices),    // oldest first, with room for GFT_MAX_VOICES
    (uint64_t, rounds), // of starting voices, each a call or a loop; handles come from it
    (audio_backlog, backlog),
    (audio_music, music),
    (map(audio_source), sources), // by entity
    (bool, is_listener_set),
    (gft_vec3, ears),
    (gft_quat, facing),
    (fixed(float, 3), buses, {1, 1, 1}),
    (bool, muted)); // voices, music and sources go on, with nothing of them in the mix

GFT_SETTINGS(audio_settings, settings,
    (float, volume, 1) help("Of all sound, at the start") range(0, 1),
    (int, buffer, 1024)
        help("Frames that are mixed at once, at the start: fewer are heard sooner"));

// Each of these is within its range, whatever it is given.

static inline float audio_fraction(float value) {
    return gft_clamp(value, 0, 1);
}

static inline float audio_pitch(float pitch) {
    return gft_clamp(pitch, GFT_MIN_PITCH, GFT_MAX_PITCH);
}

static inline float audio_fade_seconds(float seconds) {
    return gft_clamp(seconds, 0, 3600);
}

// Shortens a fade to silence, or begins one.
static inline void audio_end_within(bool *is_ending, audio_fade *ending, float seconds) {
    if (!*is_ending || seconds < ending->seconds - ending->elapsed) {
        *ending = (audio_fade){.from = *is_ending ? fade_volume(ending, 0) : 1, .seconds = seconds};
        *is_ending = true;
    }
}

// channels.c. A channel's id is never 0, and goes stale when it has finished.

// Opens the device. Without one, all else here does nothing.
void channels_open(void);
void channels_close(void);
bool channels_have_room(void);
// Starts a channel, which takes a reference to its track. 0 if there is no room just now.
int channel_start(channel_control control);
// NULL for a stale id.
channel_control *channel_of(int id);
// How far the mixer has got in the channel's track.
double channel_seconds(int id);
void channel_stop(int id);
void channels_stop_all(void);
// Gives the mixer all changes since the last call at once, and frees the channels it has finished.
void channels_publish(void);

// clips.c

// It is made on first use, with an error in the log if the sound cannot be played. NULL if the
// sound has gone, or memory ran out. It is valid until the next call.
const audio_clip *clip_of(gft_sound sound);
// Renews the clips whose sounds have changed, and frees those whose sounds have gone.
void clips_follow(void);
void clips_free(void);

// listener.c

typedef struct audio_listener {
    gft_vec3 position;
    gft_vec3 right; // of unit length
} audio_listener;

// Who hears in this frame: an entity, what the game has set, or the camera.
// Where the game has named no listener, the camera hears sources, and the origin hears voices.
audio_listener listener_find(bool camera_hears);
// The gains on the left and the right for a sound. With no `range`, its position does not count.
gft_vec2 listener_hear(const audio_listener *listener, gft_vec3 position, float range, float pan);

// voices.c

// NULL for a null or stale handle.
audio_voice *voice_of(gft_voice handle);
// Adds it, to go on from where it has `played` to, if there is room or another can make way.
void voice_add(audio_voice voice);
void voice_stop(gft_voice handle);
// Follows the sounds' files, and with a listener, brings the channels up to date.
void voices_follow(const audio_listener *listener);
void voices_advance(float dt);

// music.c

void music_play(gft_music music, gft_module owner, bool once, float fade_seconds);
void music_stop(float fade_seconds);
void music_pause(bool paused);
// Brings the music's channel up to date. Call it only while the game is heard.
void music_follow(void);
void music_advance(float dt);

// sources.c

// Follows the world's components, and with a listener, brings the channels up to date.
void sources_follow(const audio_listener *listener, float dt);
// Puts back the sources of a capture. A loop that is playing already goes on.
void sources_restore(const audio_source *saved, uint32_t count);

// playback.c

// Takes everything out of the mix, until the first frame that is heard.
void playback_mute(void);
// Moves the voices and the music on by a frame.
void playback_advance(void);
// Moves the sources on, once world transforms are known, and gives the mixer the whole frame.
void playback_publish(void);

// commands.c. The first three may also be called from parallel loops.

// Carries out the command, or in a parallel loop, keeps it until the loop is over.
void audio_submit(audio_command command);
// The same for a new voice, which it gives a handle.
gft_voice audio_submit_voice(audio_voice voice);
bool audio_playing(gft_voice handle);
// Carries out what parallel loops have asked for. Call it outside those.
void audio_catch_up(void);

// capture.c

// Has captures keep the voices, the music and the sources. Call it from `attach`.
void audio_attach_capture(void);

#endif
