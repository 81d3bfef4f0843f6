// Playing sounds and music.
//
//     gft_audio->play(gft_sound_load("boom.ogg"), &(gft_voice_desc){.pan = -0.5f});
//     gft_audio->play_music(gft_music_load("theme.mp3"), NULL);
//
// A gft_sound is decoded whole when it loads, and a gft_music bit by bit as it plays. Both may be
// WAV, AIFF, Ogg Vorbis, Opus, MP3 or FLAC, and may be saved again while they play. An entity makes
// a sound with no code through gft_sound_source. With no sound device all of this works as usual,
// in silence.
#ifndef GRAFT_AUDIO_H
#define GRAFT_AUDIO_H

#include <graft/math.h>
#include <graft/sound.h>

// The most voices that play at once. As many sound sources are heard besides.
enum { GFT_MAX_VOICES = 64 };

// The lowest pitch, which is four octaves down.
#define GFT_MIN_PITCH 0.0625f
// The highest pitch, which is three octaves up.
#define GFT_MAX_PITCH 8.0f

// A piece of music as its undecoded file. It belongs to the resource, and is valid until the frame
// ends.
typedef struct gft_music_data {
    gft_bytes file;
    double seconds; // 0 if the format does not say
    GFT_SPARE(2);
} gft_music_data;

// A handle to music, which is decoded as it plays. This also declares gft_music_load,
// gft_music_request and gft_music_get; see GFT_RESOURCE.
GFT_RESOURCE(gft_music, gft_music_data);

// One playing of a sound. It goes stale when that ends, and calls with it then do nothing. Saves
// and snapshots keep voices, so one in a component or in state is good after a restoration.
GFT_HANDLE(gft_voice);

// How gft_audio->play plays a sound. Zero means the default.
typedef struct gft_voice_desc {
    uint32_t struct_size;
    float volume; // 1, which is the most
    float pan;    // from -1, the left, to 1
    bool loop;    // between its loop points, until it is stopped or the caller leaves the run
    // With a range, it is heard from `position`: panned, and fading to nothing at that distance.
    float range;
    gft_vec3 position;
} gft_voice_desc;
GFT_DESCRIPTOR(gft_voice_desc, position);

// How gft_audio->play_music plays. Zero means the default.
typedef struct gft_music_desc {
    uint32_t struct_size;
    bool once;  // instead of over and over
    float fade; // seconds in which it fades in, and the music before it fades out
} gft_music_desc;
GFT_DESCRIPTOR(gft_music_desc, fade);

// What gft_audio->set_bus_volume scales: everything, all sounds, or the music.
GFT_ENUM(gft_bus, GFT_BUS_MASTER, GFT_BUS_SOUNDS, GFT_BUS_MUSIC);

// A component that plays a sound from its entity's place in the world, or from no place if that has
// no gft_transform. The sound begins when the entity gains the component, when `enabled` is set and
// when `sound` is changed. It fades out when it is disabled or removed. It takes no voice.
GFT_STRUCT(gft_sound_source,
    (gft_sound, sound) help("The file that it plays"),
    (float, volume, 1) help("From silent to full") range(0, 1),
    (float, pitch, 1) help("Scales its speed") range(GFT_MIN_PITCH, GFT_MAX_PITCH),
    (float, range, 20) help("The distance at which it has faded to nothing; 0 is heard everywhere")
        range(0, INFINITY),
    (bool, loop, true) help("If not, it plays once"),
    (bool, enabled, true) help("If not, it is silent"));

// A component whose entity hears the world, facing along its -Z. Scene files call it "listener". Of
// several, the one with the highest priority hears. With none, the listener is where
// gft_audio->set_listener put it, or if that was never called, at the origin; but sources are then
// heard from the camera that the window shows.
GFT_STRUCT_NAMED(gft_audio_listener, "gft_listener",
    (int, priority) help("Of several listeners, the highest hears"));

// Main thread and systems. Calls from a parallel loop take effect after it, in the order of its
// blocks, whatever the thread count; until then, `playing` knows of the calling block's own. A
// descriptor may be NULL. Sound goes on in a pause, and ignores the time scale.
GFT_INTERFACE(audio, 1,
    // Starts a sound. `desc` may be NULL. With GFT_MAX_VOICES playing, it replaces the oldest that
    // does not loop. If all loop, the voice is null, or from a parallel loop, stale once the loop
    // has ended. Main thread and systems.
    (gft_voice, play, (gft_sound sound, const gft_voice_desc *desc)),
    // Ends a voice, which makes its handle stale. A stale voice is ignored. Main thread and
    // systems.
    (void, stop, (gft_voice voice)),
    // Whether the voice has neither ended nor been stopped. This goes by the frames' clock, and so
    // is the same in a replay. Main thread and systems.
    (bool, playing, (gft_voice voice)),
    // Sets a voice's volume, from 0, which is silent, to 1. A stale voice is ignored. Main thread
    // and systems.
    (void, set_volume, (gft_voice voice, float volume)),
    // Sets a voice's pan, from -1, the left, to 1. A stale voice is ignored. Main thread and
    // systems.
    (void, set_pan, (gft_voice voice, float pan)),
    // Moves a voice that was started with a `range`. A stale voice is ignored. Main thread and
    // systems.
    (void, set_position, (gft_voice voice, gft_vec3 position)),
    // Places the listener, who faces -Z when not turned, and starts at the origin. An entity with a gft_audio_listener overrides this. Main thread and systems.
    (void, set_listener, (gft_vec3 position, gft_quat rotation)),

    // Plays music in place of any other, until it is stopped or the calling module leaves the run.
    // With a `fade`, the two cross-fade. If the same music is already playing, with the same
    // `once`, it goes on. `desc` may be NULL. Main thread and systems.
    (void, play_music, (gft_music music, const gft_music_desc *desc)),
    // Fades the music out over so many seconds. With 0, or if it is paused, it stops at once. Main
    // thread and systems.
    (void, stop_music, (float fade_seconds)),
    // Pauses the music, or resumes it. Main thread and systems.
    (void, pause_music, (bool paused)),
    // Sets a bus's volume, from 0 to 1. Each starts at 1. Main thread and systems.
    (void, set_bus_volume, (gft_bus bus, float volume)),

    // Scales a voice's speed, and so its pitch and how long it plays: 2 is an octave up. The pitch
    // is clamped to the range from GFT_MIN_PITCH to GFT_MAX_PITCH. In the frame of `play`, it holds
    // from the first sample. A stale voice is ignored. Main thread and systems.
    (void, set_pitch, (gft_voice voice, float pitch)),
    // Raises a voice from silence to its volume over so many seconds. A stale voice is ignored.
    // Main thread and systems.
    (void, fade_in, (gft_voice voice, float seconds)),
    // Moves a voice's volume evenly to `volume`, from 0 to 1, over so many seconds. A later fade or
    // `set_volume` takes over. A stale voice is ignored. Main thread and systems.
    (void, fade_to, (gft_voice voice, float volume, float seconds)),
    // Lowers a voice to silence over so many seconds, and then ends it. Until then it is `playing`.
    // A later call can only bring that end nearer. A stale voice is ignored. Main thread and
    // systems.
    (void, fade_out, (gft_voice voice, float seconds)));

#endif
