// Loaders for music, and for the sounds that the sound module leaves: all but uncompressed WAV.
#include "decoding.h"

#include <graft/endian.h>

enum { MOST_SAMPLES = 1 << 28, SOUND_READ_AT_ONCE = 1 << 16 };

// A file that lacks no more than this of its stated length is unfinished, and not cut.
#define MISSING_END_SECONDS 0.25

// What `decode` leaves for `load`.
typedef struct load_draft {
    bool is_unfinished;
} load_draft;

static bool fail_as_cut(gft_load *load) {
    return gft_fail(&load->error, "it is damaged, cut short or still being written");
}

static bool open_file(gft_load *load, decoder *d) {
    return decoder_open(d, container_strip_skeleton(load->bytes, load->scratch), &load->error);
}

// Judges the file by the `frames` that it really has. What there is of cut music is worth hearing.
static bool check_length(gft_load *load, const decoder *d, uint32_t frames, bool may_be_cut) {
    const uint32_t missing = d->frames == UINT32_MAX ? 0 : d->frames - frames;
    const container_state state = container_state_of(d->file);
    if (frames == 0 ||
        (!may_be_cut && (state == CONTAINER_CUT || missing > MISSING_END_SECONDS * d->rate))) {
        return fail_as_cut(load);
    }
    load_draft *draft = gft_new(load->scratch, load_draft, 1);
    if (!draft) {
        return gft_fail(&load->error, "out of memory");
    }
    draft->is_unfinished = missing > 0 || state != CONTAINER_WHOLE;
    load->draft = draft;
    return true;
}

// An unfinished file is better than silence, but worse than a finished one.
static bool check_finished(gft_load *load) {
    const load_draft *draft = load->draft;
    if (!draft->is_unfinished) {
        return true;
    }
    if (gft_resource_has_loaded(load->resource) && !gft_resource->info(load->resource).warnings) {
        return fail_as_cut(load);
    }
    gft_resource->warn(load, "its end is missing, so it may be cut short; export it again");
    return true;
}

static bool keep_music(gft_load *load, gft_bytes bytes, double seconds) {
    gft_music_data *music = gft_new(load->allocator, gft_music_data, 1);
    uint8_t *file = gft_new(load->allocator, uint8_t, bytes.size + 1);
    if (!music || !file) {
        return gft_fail(&load->error, "out of memory");
    }
    if (bytes.size) {
        memcpy(file, bytes.data, bytes.size);
    }
    *music = (gft_music_data){.file = {file, bytes.size}, .seconds = seconds};
    load->data = music;
    return true;
}

// FLAC and MP3 state a length that they may not have. Only if its end is not there, or the file
// states none, is all of it decoded.
static uint32_t count_frames(decoder *d) {
    const bool may_be_shorter = d->kind == CONTAINER_FLAC || d->kind == CONTAINER_MP3;
    if (d->frames == 0 || (d->frames < UINT32_MAX && !may_be_shorter)) {
        return d->frames;
    }
    if (d->frames < UINT32_MAX && decoder_seek(d, d->frames - 1) && decoder_skip(d, 1) == 1) {
        return d->frames;
    }
    return decoder_seek(d, 0) ? decoder_skip(d, UINT32_MAX) : 0;
}

static bool decode_music(gft_load *load) {
    decoder d;
    if (!open_file(load, &d)) {
        return false;
    }
    const uint32_t frames = count_frames(&d);
    decoder_close(&d);
    return check_length(load, &d, frames, true) &&
           keep_music(load, d.file, (double)frames / d.rate);
}

static void pack_music(gft_packing *packing, const void *data) {
    const gft_music_data *music = data;
    gft_resource->pack_bytes(packing, music->file.data, music->file.size, 1);
}

static bool make_silence(gft_load *load) {
    return keep_music(load, (gft_bytes){0}, 0);
}

// Music that code made may be empty.
static bool unpack_music(gft_load *load) {
    return load->bytes.size ? decode_music(load) : make_silence(load);
}

static bool read_sound(gft_load *load, decoder *d) {
    const uint32_t by_time = LONGEST_SOUND_SECONDS * d->rate, by_size = MOST_SAMPLES / d->channels;
    const uint32_t limit = by_time < by_size ? by_time : by_size;
    const uint32_t expected = d->frames == UINT32_MAX ? decoder_skip(d, limit) : d->frames;
    if (expected >= limit) {
        return gft_fail(&load->error,
                        "a sound has less than %d seconds and %d samples; load it as music",
                        LONGEST_SOUND_SECONDS, MOST_SAMPLES);
    }
    gft_sound_data *sound = gft_new(load->allocator, gft_sound_data, 1);
    float *samples = gft_new(load->allocator, float, (size_t)expected * d->channels + 1);
    if (!sound || !samples) {
        return gft_fail(&load->error, "out of memory");
    }
    uint32_t frames = 0;
    for (uint32_t got = decoder_seek(d, 0); got > 0 && !gft_resource->cancelled(load);
         frames += got) {
        const uint32_t left = expected - frames;
        got = decoder_read(d, samples + (size_t)frames * d->channels,
                           left < SOUND_READ_AT_ONCE ? left : SOUND_READ_AT_ONCE);
    }
    *sound = (gft_sound_data){.samples = samples,
                              .frames = frames,
                              .channels = d->channels,
                              .rate = d->rate,
                              .loop = d->loop};
    load->data = sound;
    return check_length(load, d, frames, false);
}

static bool decode_sound(gft_load *load) {
    decoder d;
    if (!open_file(load, &d)) {
        return false;
    }
    const bool has_loaded = read_sound(load, &d);
    decoder_close(&d);
    return has_loaded;
}

// The sound module loads WAV of integers, and of floats, up to 32 bits.
static bool is_compressed_wave(gft_bytes file) {
    enum { INTEGER = 1, FLOAT = 3, EXTENSIBLE = 0xfffe, BITS = 14, SUBFORMAT = 24 };
    const gft_bytes header = container_chunk(file, "fmt ");
    if (header.size < BITS + 2) {
        return false;
    }
    const bool is_extensible =
        gft_little_endian(header.data, 2) == EXTENSIBLE && header.size >= SUBFORMAT + 2;
    const uint32_t format = gft_little_endian(header.data + (is_extensible ? SUBFORMAT : 0), 2);
    return (format != INTEGER && format != FLOAT) || gft_little_endian(header.data + BITS, 2) > 32;
}

// MP3 with no ID3 tag begins with too little to be sure of, so it goes by its extension.
static bool is_compressed(gft_bytes file) {
    switch (container_kind_of(file)) {
    case CONTAINER_UNKNOWN:
        return false;
    case CONTAINER_WAV:
        return is_compressed_wave(file);
    case CONTAINER_MP3:
        return container_skip_id3(file).size < file.size;
    default:
        return true;
    }
}

#define EXTENSIONS ".ogg .oga .opus .mp3 .flac .aif .aiff .aifc"

void loaders_attach(void) {
    gft_resource->packer(
        &(gft_packer){.type = gft_type_of(gft_music), .pack = pack_music, .unpack = unpack_music});
    gft_resource->loader(&(gft_loader){.name = "compressed_sound",
                                       .type = gft_type_of(gft_sound),
                                       .extensions = EXTENSIONS,
                                       .recognize = is_compressed,
                                       .decode = decode_sound,
                                       .load = check_finished});
    gft_resource->loader(&(gft_loader){.name = "music",
                                       .type = gft_type_of(gft_music),
                                       .extensions = ".wav " EXTENSIONS,
                                       .decode = decode_music,
                                       .load = check_finished,
                                       .placeholder = make_silence});
}
