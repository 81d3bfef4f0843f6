// The sound module: a loader for uncompressed WAV, and silence as its placeholder.
#include <graft/endian.h>
#include <graft/module.h>
#include <graft/sound.h>

#include <math.h>

enum { FORMAT_INTEGER = 1, FORMAT_FLOAT = 3, FORMAT_EXTENSIBLE = 0xfffe };
enum { MOST_CHANNELS = 32, HIGHEST_RATE = 768000, MOST_SAMPLES = 1 << 28, SILENCE_RATE = 48000 };

typedef struct wave {
    uint32_t format;
    uint32_t width; // of a sample, in bytes
    gft_bytes data;
    gft_sound_data sound;
} wave;

static bool recognize(gft_bytes bytes) {
    return bytes.size >= 12 && memcmp(bytes.data, "RIFF", 4) == 0 &&
           memcmp(bytes.data + 8, "WAVE", 4) == 0;
}

// A chunk is four letters, a size, and that many bytes, padded to an even count.
static bool find_chunk(gft_bytes file, const char *name, gft_bytes *chunk, gft_error *error) {
    for (size_t at = 12; at + 8 <= file.size;) {
        const size_t size = gft_little_endian(file.data + at + 4, 4);
        if (size > file.size - at - 8) {
            break;
        }
        if (memcmp(file.data + at, name, 4) == 0) {
            *chunk = (gft_bytes){file.data + at + 8, size};
            return true;
        }
        at += 8 + size + size % 2;
    }
    gft_fail(error, "it has no whole \"%s\" chunk: it is cut short, or still being written", name);
    return false;
}

static bool read_header(gft_bytes file, wave *w, gft_error *error) {
    gft_bytes header = {0};
    if (!recognize(file)) {
        gft_fail(error, "it is not a WAV file");
        return false;
    }
    if (!find_chunk(file, "fmt ", &header, error) || !find_chunk(file, "data", &w->data, error)) {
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
    if (w->width < (w->format == FORMAT_FLOAT ? 4 : 1) || w->width > 4 ||
        (w->format != FORMAT_INTEGER && w->format != FORMAT_FLOAT)) {
        gft_fail(
            error,
            "its encoding is not supported; save it as PCM of 8 to 32 bits, or as 32-bit float");
        return false;
    }
    if (w->sound.channels == 0 || w->sound.channels > MOST_CHANNELS || w->sound.rate == 0 ||
        w->sound.rate > HIGHEST_RATE || w->data.size / w->width > MOST_SAMPLES) {
        gft_fail(error, "the limits are 1 to %d channels, 1 to %d Hz and %d samples", MOST_CHANNELS,
                 HIGHEST_RATE, MOST_SAMPLES);
        return false;
    }
    w->sound.frames = (uint32_t)(w->data.size / w->width / w->sound.channels);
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

// A tenth of a second, so that it can be looped.
static bool make_silence(gft_load *load) {
    return make_sound(load, (gft_sound_data){.frames = SILENCE_RATE / 10,
                                             .channels = 1,
                                             .rate = SILENCE_RATE}) != NULL;
}

GFT_STRUCT(sound_header, (uint32_t, frames), (uint32_t, channels), (uint32_t, rate));

static void pack(gft_packing *packing, const void *data) {
    const gft_sound_data *sound = data;
    const sound_header header = {sound->frames, sound->channels, sound->rate};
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
        .rate = header.rate};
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
                                       .placeholder = make_silence});
}

GFT_MODULE(sound, uses(resource), attach);
