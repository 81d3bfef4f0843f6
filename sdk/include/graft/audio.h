// Playing sounds and music.
//
//     gft_audio->play(gft_sound_load("boom.ogg"), &(gft_voice_desc){.pan = -0.5f});
//     gft_audio->play_music(gft_music_load("theme.mp3"), NULL);
//
// A gft_sound is decoded whole when it loads, and a gft_music bit by bit as it plays. Both may be
// WAV, Ogg Vorbis, MP3 or FLAC, and may be saved again while they play. With no sound device all of
// this works as usual, in silence.
#ifndef GRAFT_AUDIO_H
#define GRAFT_AUDIO_H

#include <graft/math.h>
#include <graft/sound.h>

enum { GFT_MAX_VOICES = 64 };

typedef struct gft_music_data {
    gft_bytes file;
    double seconds; // 0 if the format does not say
    GFT_SPARE(2);
} gft_music_data;

GFT_RESOURCE(gft_music, gft_music_data);

// One playing of a sound. It goes stale when that ends, and calls with it then do nothing. Saves
// and snapshots keep voices, so one in a component or in state is good after a restoration.
GFT_HANDLE(gft_voice);

// Zero means the default.
typedef struct gft_voice_desc {
    uint32_t struct_size;
    float volume; // 1, which is the most
    float pan;    // from -1, the left, to 1
    bool loop;    // until it is stopped, or the calling module leaves the run
    // With a range, it is heard from `position`: panned, and fading to nothing at that distance.
    float range;
    gft_vec3 position;
} gft_voice_desc;
GFT_DESCRIPTOR(gft_voice_desc, position);

// Zero means the default.
typedef struct gft_music_desc {
    uint32_t struct_size;
    bool once;  // instead of over and over
    float fade; // seconds in which it fades in
} gft_music_desc;
GFT_DESCRIPTOR(gft_music_desc, fade);

GFT_ENUM(gft_bus, GFT_BUS_MASTER, GFT_BUS_SOUNDS, GFT_BUS_MUSIC);

// Main thread and systems. Calls from a parallel loop take effect after it, in the order of its
// blocks, whatever the thread count; until then, `playing` knows of the calling block's own. A
// descriptor may be NULL. Sound goes on in a pause, and ignores the time scale.
GFT_INTERFACE(audio, 1,
    // With GFT_MAX_VOICES playing, the oldest that does not loop makes way. If none can, the voice is
    // null, or from a parallel loop, stale once the loop has ended.
    (gft_voice, play, (gft_sound sound, const gft_voice_desc *desc)),
    (void, stop, (gft_voice voice)),
    // This goes by the frames' clock, and so is the same in a replay.
    (bool, playing, (gft_voice voice)),
    (void, set_volume, (gft_voice voice, float volume)),
    (void, set_pan, (gft_voice voice, float pan)),
    (void, set_position, (gft_voice voice, gft_vec3 position)),
    // Where the ears are, facing -Z when not turned. At first that is the origin.
    (void, set_listener, (gft_vec3 position, gft_quat rotation)),

    // In place of any other music. If it is playing already, it goes on.
    (void, play_music, (gft_music music, const gft_music_desc *desc)),
    (void, stop_music, (float fade_seconds)),
    (void, pause_music, (bool paused)),
    // From 0 to 1, at first 1.
    (void, set_bus_volume, (gft_bus bus, float volume)));

#endif
