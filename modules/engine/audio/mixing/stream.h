// Music that is decoded into a ring a little ahead of the mixer, with its loop unrolled.
#ifndef AUDIO_STREAM_H
#define AUDIO_STREAM_H

#include "track.h"

// Gives the track its `stream`, `channels` and `rate`; see track_of_music. Main thread.
bool stream_open(track *t, const gft_music_data *music, bool loop, double seconds,
                 gft_error *error);
// Frees a stream that the mixer has done with. NULL is ignored. Main thread.
void stream_close(stream *s);
// Whether it was opened from a file with these bytes. Main thread.
bool stream_plays(const stream *s, gft_bytes file);
// Decodes some more, so that the audio thread need not. Call it once a frame. Main thread.
void stream_prefetch(stream *s);
// The frames from number `first`, as far as they lie together, and at most `*count`, which receives
// how many. NULL past the end. They stay until `stream_consume` has passed them. Audio thread.
const float *stream_frames(stream *s, int64_t first, uint32_t *count);
// Lets the frames before this one be overwritten. Audio thread.
void stream_consume(stream *s, int64_t frame);
// See track_end. Any thread.
int64_t stream_end(const stream *s);

// Differs between builds that lay out a stream, its decoder or a track differently. Any thread.
uint64_t stream_layout(void);

#endif
