// Reads sound files from memory. All but `loaders_attach` may be called on any thread.
#ifndef AUDIO_DECODING_H
#define AUDIO_DECODING_H

#include <graft/audio.h>

#include <sndfile.h>

enum { MOST_CHANNELS = 8, HIGHEST_RATE = 768000, LONGEST_SOUND_SECONDS = 600 };

// containers.c: what libsndfile does not tell of a file.

typedef enum container_kind {
    CONTAINER_UNKNOWN,
    CONTAINER_WAV,
    CONTAINER_AIFF,
    CONTAINER_OGG,
    CONTAINER_FLAC,
    CONTAINER_MP3,
} container_kind;

typedef enum container_state {
    CONTAINER_WHOLE,      // as far as can be told without decoding it
    CONTAINER_UNFINISHED, // it lacks what its writer should have added last
    CONTAINER_CUT,        // it ends within something whose size it states
} container_state;

container_kind container_kind_of(gft_bytes file);
container_state container_state_of(gft_bytes file);
// The file without the ID3 tag that it may begin with.
gft_bytes container_skip_id3(gft_bytes file);
// The part of the file that libsndfile is to open first: without ID3 tags and what pads them, and
// of Ogg files that were joined end to end, the first.
gft_bytes container_first_part(gft_bytes file);
// The first such chunk of a WAV or AIFF file, cut off at the file's end. Empty if there is none.
gft_bytes container_chunk(gft_bytes file, const char *name);
// The body of the Ogg page at `*offset`, which moves past it. The data is NULL if no page is there.
gft_bytes container_next_page(gft_bytes file, size_t *offset);

// The frames that the last page of an Ogg file adds.
uint64_t container_last_page_frames(gft_bytes file);
// An Ogg file without its Skeleton, an index that libsndfile refuses, as a copy on the arena. Any
// other file, and this one if memory runs out, is returned as it is.
gft_bytes container_strip_skeleton(gft_bytes file, gft_allocator arena);

// comments.c

// The loop that the comments of an Ogg or FLAC file give, in frames at `rate`. Zero if they give
// none, and its end is UINT32_MAX if they give only a start.
gft_sound_loop comments_loop(gft_bytes file, uint32_t rate);

// decoder.c

// An open file. It must stay where it is, and so must its bytes, until it is closed.
typedef struct decoder {
    SNDFILE *handle;
    gft_bytes file;
    container_kind kind;
    gft_bytes part;            // of the file, which `handle` reads
    sf_count_t offset;         // in `part`
    bool hides_end;            // from the MP3 decoder, which would guess the length from it
    bool can_seek;             // to the very frame
    uint32_t last_seekable;    // the frames after this one are reached by decoding
    sf_count_t unwritten_size; // where a WAV file has 0 for the size of its samples; or else 0
    uint32_t channels;
    uint32_t rate;
    uint32_t frames; // UINT32_MAX if the file does not say
    uint32_t position;
    gft_sound_loop loop; // as the file gives it
} decoder;

// False, with nothing to close, if the file cannot be decoded or is past the limits.
bool decoder_open(decoder *d, gft_bytes file, gft_error *error);
void decoder_close(decoder *d);
// Reads up to `count` frames, with their channels in WAV's order. Returns how many there were.
uint32_t decoder_read(decoder *d, float *samples, uint32_t count);
// Passes over up to `count` frames, and returns how many there were.
uint32_t decoder_skip(decoder *d, uint32_t count);
// False if the file ends before that frame.
bool decoder_seek(decoder *d, uint32_t frame);

// loaders.c

// Registers the loaders of music and of compressed sounds. Call it from `attach`.
void loaders_attach(void);

#endif
