// A track is what a channel plays: a sound in memory, or music that is decoded as it goes. It owns
// its memory, so the resource that it came from may change or go.
//
// Its frames are numbered as they are heard. So the numbers go on rising when it loops, and a
// filter that reads across the seam finds the frames that are heard there.
#ifndef AUDIO_TRACK_H
#define AUDIO_TRACK_H

#include <graft/audio.h>

typedef struct stream stream;

typedef struct track {
    uint32_t channels; // 1 or 2
    uint32_t rate;
    uint32_t frames;     // of a sound
    gft_sound_loop loop; // of a sound; it is never empty
    float *samples;      // of a sound
    stream *stream;      // of music
    gft_allocator allocator;
    uint32_t references; // main thread
} track;

// Copies a sound, which has at most MOST_CHANNELS. NULL if memory ran out. Main thread.
track *track_of_sound(gft_allocator allocator, const gft_sound_data *sound);
// Opens a copy of the music. Its frame 0 is what is heard `seconds` into it. NULL, with the error,
// if it cannot be decoded. Main thread.
track *track_of_music(gft_allocator allocator, const gft_music_data *music, bool loop,
                      double seconds, gft_error *error);
// Whether the tracks of two sounds are the same in every sample. Main thread.
bool track_equals(const track *a, const track *b);
// Gives up a reference, and frees the track with its last one. NULL is ignored. Main thread.
void track_release(track *t);
// Writes `count` frames from number `first`, with silence where the track has none. With one
// channel, `right` means nothing. Music cannot go back before an earlier `first`. Audio thread.
void track_read(const track *t, bool loop, int64_t first, uint32_t count, float *left,
                float *right);
// The number of the frame after its last, or INT64_MAX while no end is in sight. Audio thread.
int64_t track_end(const track *t, bool loop);

#endif
