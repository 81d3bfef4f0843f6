// The sound module: a loader for uncompressed WAV, and silence as its placeholder.
#include <graft/endian.h>
#include <graft/module.h>
#include <graft/sound.h>

#include <math.h>

enum { FORMAT_INTEGER = 1, FORMAT_FLOAT = 3, FORMAT_EXTENSIBLE = 0xfffe };
enum { MOST_CHANNELS = 32, HIGHEST_RATE = 768000, MOST_SAMPLES = 1 << 28, SILENCE_RATE = 48000 };

// A program that writes to a pipe cannot go back to fill in the size, and gives one from here up.
enum { PIPED_SIZE = 0x7fff0000 };

typedef struct wave {
    uint32_t format;
    uint32_t width; // of a sample, in bytes
    gft_bytes data;
    gft_sound_data sound;
} wave;

static bool is_wave(gft_bytes bytes) {
    return bytes.size >= 12 && memcmp(bytes.data, "RIFF", 4) == 0 &&
           memcmp(bytes.data + 8, "WAVE", 4) == 0;
}

// A chunk is four letters, a size, and that many bytes, padded to an even count. This gives the
// size that is stated, which may pass the end of the file. The data is NULL if there is no such
// chunk.
static gft_bytes find_chunk(gft_bytes file, const char *name) {
    for (uint64_t at = 12; at + 8 <= file.size;) {
        const uint32_t size = gft_little_endian(file.data + at + 4, 4);
        if (memcmp(file.data + at, name, 4) == 0) {
            return (gft_bytes){file.data + at + 8, size};
        }
        at += (uint64_t)size + size % 2 + 8;
    }
    return (gft_bytes){0};
}

static size_t bytes_left(gft_bytes file, gft_bytes chunk) {
    return file.size - (size_t)(chunk.data - file.data);
}

static bool is_whole(gft_bytes file, gft_bytes chunk) {
    return chunk.data && chunk.size <= bytes_left(file, chunk);
}

// False if the file has no whole "fmt " chunk.
static bool read_format(gft_bytes file, wave *w) {
    const gft_bytes header = find_chunk(file, "fmt ");
    if (!is_whole(file, header)) {
        return false;
    }
    if (header.size >= 16) {
        w->format = gft_little_endian(header.data, 2);
        w->format = w->format == FORMAT_EXTENSIBLE && header.size >= 26
                        ? gft_little_endian(header.data + 24, 2)
                        : w->format;
        w->sound.channels = gft_little_endian(header.data + 2, 2);
        w->sound.rate = gft_little_endian(header.data + 4, 4);
        w->width = (gft_little_endian(header.data + 14, 2) + 7) / 8;
    }
    return true;
}

static bool is_supported(const wave *w) {
    return w->format == FORMAT_FLOAT ? w->width == 4
                                     : w->format == FORMAT_INTEGER && w->width - 1 < 4;
}

// Other encodings are left to the audio module's loader, if the set has it.
static bool recognize(gft_bytes bytes) {
    wave w = {0};
    return is_wave(bytes) && (!read_format(bytes, &w) || is_supported(&w));
}

// Whether samples follow a "data" chunk that says it is empty, and the file's own size leaves them
// out too. That is how some programs begin a file, and how they leave one that goes to a pipe.
static bool is_unfinished(gft_bytes file) {
    const gft_bytes data = find_chunk(file, "data");
    return data.data && data.size == 0 && bytes_left(file, data) > 0 &&
           (uint64_t)gft_little_endian(file.data + 4, 4) + 8 != file.size;
}

// False if the samples are not all there.
static bool find_samples(gft_bytes file, gft_bytes *data) {
    *data = find_chunk(file, "data");
    if (data->data && (data->size >= PIPED_SIZE || is_unfinished(file))) {
        data->size = bytes_left(file, *data);
    }
    return is_whole(file, *data);
}

// The first loop of the "smpl" chunk, which gives the last frame that is played.
static gft_sound_loop read_loop(gft_bytes file) {
    enum { LOOP_COUNT = 28, LOOP_START = 44, LOOP_LAST = 48 };
    const gft_bytes sampler = find_chunk(file, "smpl");
    if (!is_whole(file, sampler) || sampler.size < LOOP_LAST + 4 ||
        gft_little_endian(sampler.data + LOOP_COUNT, 4) == 0) {
        return (gft_sound_loop){0};
    }
    const uint32_t last = gft_little_endian(sampler.data + LOOP_LAST, 4);
    return (gft_sound_loop){gft_little_endian(sampler.data + LOOP_START, 4), last ? last + 1 : 0};
}

static bool read_header(gft_bytes file, wave *w, gft_error *error) {
    if (!is_wave(file)) {
        gft_fail(error, "it is not a WAV file");
        return false;
    }
    const bool has_format = read_format(file, w);
    if (!has_format || !find_samples(file, &w->data)) {
        gft_fail(error, "it has no whole \"%s\" chunk: it is cut short, or still being written",
                 has_format ? "data" : "fmt ");
        return false;
    }
    if (!is_supported(w)) {
        gft_fail(error, "its encoding needs the audio module; add that to the set, or save it as "
                        "PCM of 8 to 32 bits or as 32-bit float");
        return false;
    }
    if (w->sound.channels == 0 || w->sound.channels > MOST_CHANNELS || w->sound.rate == 0 ||
        w->sound.rate > HIGHEST_RATE || w->data.size / w->width > MOST_SAMPLES) {
        gft_fail(error, "the limits are 1 to %d channels, 1 to %d Hz and %d samples", MOST_CHANNELS,
                 HIGHEST_RATE, MOST_SAMPLES);
        return false;
    }
    w->sound.frames = (uint32_t)(w->data.size / w->width / w->sound.channels);
    w->sound.loop = read_loop(file);
    return true;
}

static float sample_at(const wave *w, size_t index) {
    const uint32_t bits = gft_little_endian(w->data.data + index * w->width, w->width)
                          << (32 - 8 * w->width);
    if (w->format == FORMAT_FLOAT) {
        float value;
        memcpy(&value, &bits, sizeof value);
        return isfinite(value) ? value : 0;
    }
    // Single bytes are stored without a sign, and wider samples with one.
    const uint32_t from_lowest = w->width == 1 ? bits : bits ^ 0x80000000u;
    return (float)((double)from_lowest / 2147483648.0 - 1);
}

// Returns the samples, all zero, to be filled in.
static float *make_sound(gft_load *load, gft_sound_data sound) {
    gft_sound_data *data = gft_new(load->allocator, gft_sound_data, 1);
    float *samples = gft_new(load->allocator, float, (size_t)sound.frames *sound.channels + 1);
    if (!data || !samples) {
        gft_fail(&load->error, "out of memory");
        return NULL;
    }
    *data = sound;
    data->samples = samples;
    load->data = data;
    return samples;
}

static bool decode(gft_load *load) {
    wave w = {0};
    float *samples = read_header(load->bytes, &w, &load->error) ? make_sound(load, w.sound) : NULL;
    for (size_t i = 0; samples && i < (size_t)w.sound.frames * w.sound.channels; i++) {
        samples[i] = sample_at(&w, i);
    }
    return samples != NULL;
}

// An unfinished file is better than silence, but worse than a finished one.
static bool check_finished(gft_load *load) {
    if (!is_unfinished(load->bytes)) {
        return true;
    }
    if (gft_resource_has_loaded(load->resource) && !gft_resource->info(load->resource).warnings) {
        return gft_fail(&load->error, "it does not state its length: it is still being written");
    }
    gft_resource->warn(load, "it does not state its length, and may be cut short; export it again");
    return true;
}

// A tenth of a second, so that it can be looped.
static bool make_silence(gft_load *load) {
    return make_sound(load, (gft_sound_data){.frames = SILENCE_RATE / 10,
                                             .channels = 1,
                                             .rate = SILENCE_RATE}) != NULL;
}

GFT_STRUCT(sound_header,
    (uint32_t, frames),
    (uint32_t, channels),
    (uint32_t, rate),
    (uint32_t, loop_start),
    (uint32_t, loop_end));

static void pack(gft_packing *packing, const void *data) {
    const gft_sound_data *sound = data;
    const sound_header header = {sound->frames, sound->channels, sound->rate, sound->loop.start,
                                 sound->loop.end};
    gft_resource->pack_value(packing, gft_type_of(sound_header), &header);
    gft_resource->pack_bytes(packing, sound->samples, sound->frames,
                             sound->channels * sizeof(float));
}

static bool unpack(gft_load *load) {
    sound_header header = {0};
    if (!gft_resource->unpack_value(load, gft_type_of(sound_header), &header)) {
        return false;
    }
    if (header.channels - 1 >= MOST_CHANNELS || header.rate - 1 >= HIGHEST_RATE) {
        return gft_fail(&load->error, "it has %u channels at %u Hz", header.channels, header.rate);
    }
    gft_sound_data *sound = gft_new(load->allocator, gft_sound_data, 1);
    if (!sound) {
        return gft_fail(&load->error, "out of memory");
    }
    *sound = (gft_sound_data){
        .samples = gft_resource->unpack_bytes(load, header.frames, header.channels * sizeof(float)),
        .frames = header.frames,
        .channels = header.channels,
        .rate = header.rate,
        .loop = {header.loop_start, header.loop_end}};
    load->data = sound;
    return sound->samples != NULL;
}

static void attach(void) {
    gft_resource->packer(
        &(gft_packer){.type = gft_type_of(gft_sound), .pack = pack, .unpack = unpack});
    gft_resource->loader(&(gft_loader){.name = "wav",
                                       .type = gft_type_of(gft_sound),
                                       .extensions = ".wav",
                                       .recognize = recognize,
                                       .decode = decode,
                                       .load = check_finished,
                                       .placeholder = make_silence});
}

GFT_MODULE(sound, uses(resource), attach);
