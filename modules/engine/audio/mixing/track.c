// Makes tracks, and reads their frames in the order in which they are heard.
#include "track.h"

#include "samples.h"
#include "stream.h"

void track_release(track *t) {
    if (t && --t->references == 0) {
        stream_close(t->stream);
        gft_delete(t->allocator, t->samples, (size_t)t->frames * t->channels);
        gft_delete(t->allocator, t, 1);
    }
}

track *track_of_sound(gft_allocator allocator, const gft_sound_data *sound) {
    track *t = gft_new(allocator, track, 1);
    if (!t) {
        return NULL;
    }
    const uint32_t frames = sound->frames ? sound->frames : 1; // so that it can loop
    *t = (track){.channels = sound->channels == 1 ? 1 : 2,
                 .rate = sound->rate,
                 .frames = frames,
                 .loop = samples_loop(sound->loop, frames),
                 .allocator = allocator,
                 .references = 1};
    t->samples = gft_new(allocator, float, (size_t)frames * t->channels);
    if (!t->samples) {
        track_release(t);
        return NULL;
    }
    samples_convert(t->samples, sound->samples, sound->frames, sound->channels);
    return t;
}

track *track_of_music(gft_allocator allocator, const gft_music_data *music, bool loop,
                      double seconds, gft_error *error) {
    track *t = gft_new(allocator, track, 1);
    if (!t) {
        gft_fail(error, "out of memory");
        return NULL;
    }
    *t = (track){.allocator = allocator, .references = 1};
    if (!stream_open(t, music, loop, seconds, error)) {
        track_release(t);
        return NULL;
    }
    return t;
}

bool track_equals(const track *a, const track *b) {
    return a->channels == b->channels && a->rate == b->rate && a->frames == b->frames &&
           a->loop.start == b->loop.start && a->loop.end == b->loop.end &&
           memcmp((const uint8_t *)a->samples, (const uint8_t *)b->samples,
                  sizeof *a->samples * a->frames * a->channels) == 0;
}

// The frames from number `first`, as far as they lie together, and at most `*count`, which receives
// how many. NULL if they are silence.
static const float *frames_from(const track *t, bool loop, int64_t first, uint32_t *count) {
    if (first < 0) {
        *count = -first < *count ? (uint32_t)-first : *count;
        return NULL;
    }
    if (t->stream) {
        return stream_frames(t->stream, first, count);
    }
    if (!loop && first >= t->frames) {
        return NULL;
    }
    const uint32_t at = loop ? samples_wrap(t->loop, (uint64_t)first) : (uint32_t)first;
    const uint32_t left = (loop ? t->loop.end : t->frames) - at;
    *count = left < *count ? left : *count;
    return t->samples + (size_t)at * t->channels;
}

void track_read(const track *t, bool loop, int64_t first, uint32_t count, float *left,
                float *right) {
    if (t->stream) {
        stream_consume(t->stream, first);
    }
    for (uint32_t done = 0, part = count; done < count; done += part, part = count - done) {
        const float *samples = frames_from(t, loop, first + done, &part);
        if (!samples) {
            memset(left + done, 0, part * sizeof *left);
            memset(right + done, 0, part * sizeof *right);
        } else if (t->channels == 1) {
            memcpy(left + done, samples, part * sizeof *left);
        } else {
            for (size_t i = 0; i < part; i++) {
                left[done + i] = samples[2 * i];
                right[done + i] = samples[2 * i + 1];
            }
        }
    }
}

int64_t track_end(const track *t, bool loop) {
    return t->stream ? stream_end(t->stream) : loop ? INT64_MAX : t->frames;
}
