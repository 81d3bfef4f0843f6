// Decodes music into a ring. The main thread keeps that full, so a slow seek to the loop's start is
// over long before it is heard. If frames stall, the audio thread decodes what it needs itself.
#include "stream.h"

#include "../decoding/decoding.h"
#include "samples.h"

#include <graft/hash.h>

#include <SDL.h>
#include <stdatomic.h>

enum { RING_FRAMES = 1 << 16, DECODED_AT_ONCE = 1024, PREFETCHED_IN_A_FRAME = 8192 };

struct stream {
    gft_allocator allocator;
    uint8_t *file;
    size_t file_size;
    uint32_t channels; // in the ring
    // These count frames as they are heard.
    _Atomic int64_t written;
    _Atomic int64_t consumed;
    _Atomic int64_t end;

    SDL_mutex *lock; // of whoever decodes, for all below but the frames that are written already
    decoder decoder;
    bool loops;
    gft_sound_loop loop;
    int64_t lap_began; // `written` at the last seek to the loop's start, or -1
    uint32_t period;   // of a loop so short that it is copied within the ring, or 0
    float decoded[DECODED_AT_ONCE * MOST_CHANNELS];
    float ring[RING_FRAMES * 2];
};

uint64_t stream_layout(void) {
    const size_t places[] = {
        sizeof(stream),         offsetof(stream, lock), offsetof(stream, decoder),
        offsetof(stream, ring), sizeof(decoder),        offsetof(decoder, position),
        sizeof(track),          offsetof(track, stream)};
    return gft_hash_bytes(places, sizeof places);
}

static float *frame_at(stream *s, int64_t frame) {
    return s->ring + frame % RING_FRAMES * s->channels;
}

// Returns how many frames it has written, which is 0 at the end of the loop or the file.
static uint32_t decode(stream *s, int64_t at, uint32_t room) {
    if (s->period) {
        for (int64_t frame = at; frame < at + room; frame++) {
            memcpy(frame_at(s, frame), frame_at(s, frame - s->period), s->channels * sizeof(float));
        }
        return room;
    }
    const uint32_t left = s->loops ? s->loop.end - s->decoder.position : room;
    const uint32_t count = decoder_read(&s->decoder, s->decoded, SDL_min(room, left));
    samples_convert(frame_at(s, at), s->decoded, count, s->decoder.channels);
    return count;
}

// False if nothing is to be repeated.
static bool begin_lap(stream *s, int64_t at) {
    const int64_t lap = s->lap_began < 0 ? RING_FRAMES : at - s->lap_began;
    if (!s->loops || lap == 0) {
        return false;
    }
    s->lap_began = at;
    s->period = lap < RING_FRAMES ? (uint32_t)lap : 0;
    return s->period || decoder_seek(&s->decoder, s->loop.start);
}

// Decodes until `written` is `wanted` or more, as far as there are frames and room.
static void fill(stream *s, int64_t wanted) {
    for (bool goes_on = true; goes_on && s->written < wanted;) {
        SDL_LockMutex(s->lock);
        const int64_t at = s->written;
        const int64_t room =
            SDL_min(s->consumed + RING_FRAMES - at, RING_FRAMES - at % RING_FRAMES);
        goes_on = room > 0 && at < s->end;
        const uint32_t count =
            goes_on ? decode(s, at, (uint32_t)SDL_min(room, DECODED_AT_ONCE)) : 0;
        s->written = at + count;
        if (goes_on && count == 0 && !begin_lap(s, at)) {
            s->end = at;
        }
        SDL_UnlockMutex(s->lock);
    }
}

static void seek_start(stream *s, double length, double seconds) {
    const uint32_t rate = s->decoder.rate;
    const int64_t measured = samples_in(length + 0.5 / rate, rate);
    const uint32_t frames =
        measured > 0 && measured < s->decoder.frames ? (uint32_t)measured : s->decoder.frames;
    const int64_t heard = samples_in(seconds, rate);
    s->loop = samples_loop(s->decoder.loop, frames);
    if (frames == 0 || (!s->loops && heard >= frames)) {
        s->end = 0;
    } else if (!decoder_seek(&s->decoder,
                             s->loops ? samples_wrap(s->loop, (uint64_t)heard) : (uint32_t)heard)) {
        decoder_seek(&s->decoder, 0);
    }
}

bool stream_open(track *t, const gft_music_data *music, bool loop, double seconds,
                 gft_error *error) {
    stream *s = t->stream = gft_new(t->allocator, stream, 1);
    if (s) {
        s->allocator = t->allocator;
        s->file_size = music->file.size;
        s->file = gft_new(s->allocator, uint8_t, s->file_size);
        s->lock = SDL_CreateMutex();
    }
    if (!s || !s->file || !s->lock) {
        return gft_fail(error, "out of memory");
    }
    memcpy(s->file, music->file.data, s->file_size);
    if (!decoder_open(&s->decoder, (gft_bytes){s->file, s->file_size}, error)) {
        return false;
    }
    t->channels = s->channels = SDL_min(s->decoder.channels, 2);
    t->rate = s->decoder.rate;
    s->loops = loop;
    s->lap_began = -1;
    s->end = INT64_MAX;
    seek_start(s, music->seconds, seconds);
    return true;
}

void stream_close(stream *s) {
    if (s) {
        decoder_close(&s->decoder);
        SDL_DestroyMutex(s->lock);
        gft_free(s->allocator, s->file, s->file_size);
        gft_delete(s->allocator, s, 1);
    }
}

bool stream_plays(const stream *s, gft_bytes file) {
    return s->file_size == file.size && memcmp(s->file, file.data, file.size) == 0;
}

void stream_prefetch(stream *s) {
    fill(s, s->written + PREFETCHED_IN_A_FRAME);
}

const float *stream_frames(stream *s, int64_t first, uint32_t *count) {
    fill(s, first + *count);
    const int64_t ready = s->written - first;
    if (ready <= 0) {
        return NULL;
    }
    *count = (uint32_t)SDL_min(SDL_min(ready, *count), RING_FRAMES - first % RING_FRAMES);
    return frame_at(s, first);
}

void stream_consume(stream *s, int64_t frame) {
    s->consumed = SDL_max(frame, 0);
}

int64_t stream_end(const stream *s) {
    return s->end;
}
