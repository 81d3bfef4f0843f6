// Decodes a file in memory with libsndfile.
#include "decoding.h"

#include <graft/endian.h>

#include <stdio.h>

enum { SKIPPED_AT_ONCE = 512, LONGEST_ADPCM_BLOCK = 1 << 16 };
// An MP3 frame keeps some of its bits in those before it, so a seek decodes these first.
enum { MP3_RUN_UP = 16 * 1152 };
enum { LONGEST_VORBIS_BLOCK = 8192 };

static sf_count_t file_size(void *context) {
    const decoder *d = context;
    return (sf_count_t)d->part.size;
}

static sf_count_t file_tell(void *context) {
    const decoder *d = context;
    return d->offset;
}

static sf_count_t file_seek(sf_count_t offset, int whence, void *context) {
    decoder *d = context;
    const sf_count_t from = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? d->offset : file_size(d);
    if ((whence == SEEK_END && d->hides_end) || offset < -from || offset > INT64_MAX - from) {
        return -1;
    }
    d->offset = from + offset;
    return d->offset;
}

static sf_count_t file_read(void *out, sf_count_t wanted, void *context) {
    decoder *d = context;
    const sf_count_t left = file_size(d) - d->offset, size = wanted < left ? wanted : left;
    if (size <= 0) {
        return 0;
    }
    memcpy(out, d->part.data + d->offset, (size_t)size);
    // To libsndfile all ones mean "up to the end of the file", and 0 means no samples.
    for (sf_count_t at = d->unwritten_size; d->unwritten_size && at < d->unwritten_size + 4; at++) {
        if (at >= d->offset && at < d->offset + size) {
            ((uint8_t *)out)[at - d->offset] = UINT8_MAX;
        }
    }
    d->offset += size;
    return size;
}

void decoder_close(decoder *d) {
    if (d->handle) {
        sf_close(d->handle);
    }
    d->handle = NULL;
}

static bool open_part(decoder *d, gft_bytes rest, SF_INFO *info) {
    SF_VIRTUAL_IO io = {
        .get_filelen = file_size, .seek = file_seek, .read = file_read, .tell = file_tell};
    decoder_close(d);
    *info = (SF_INFO){0};
    d->part = container_first_part(rest);
    d->offset = 0;
    d->handle = sf_open_virtual(&io, SFM_READ, info, d);
    return d->handle != NULL;
}

static bool reopen(decoder *d, SF_INFO *info) {
    d->position = 0;
    return open_part(d, d->file, info);
}

// The Ogg file that was joined to the end of the present one, or nothing.
static gft_bytes next_part(const decoder *d) {
    const uint8_t *end = d->part.data + d->part.size;
    const gft_bytes rest = {end, d->file.size - (size_t)(end - d->file.data)};
    return container_kind_of(rest) == CONTAINER_OGG ? rest : (gft_bytes){0};
}

// False if there is none, or it could not be heard as more of the same.
static bool open_next_part(decoder *d) {
    SF_INFO info;
    if (!next_part(d).data) {
        return false;
    }
    if (!open_part(d, next_part(d), &info) || (uint32_t)info.channels != d->channels ||
        (uint32_t)info.samplerate != d->rate) {
        decoder_close(d);
    }
    return d->handle != NULL;
}

// Before version 1.2, libsndfile's seeks in Vorbis land near the frame, and a loop would click.
static bool seeks_exactly(int encoding) {
    const char *version = sf_version_string();
    return encoding != SF_FORMAT_VORBIS || !(strstr(version, "-1.0.") || strstr(version, "-1.1."));
}

// The length of an MP3 file that states none would be guessed, and the file cut off there. So such
// a file is read as a pipe is. Any other is opened for seeking.
static bool open_mp3(decoder *d, SF_INFO *info) {
    d->hides_end = true;
    if (reopen(d, info) && info->frames == SF_COUNT_MAX) {
        return true;
    }
    d->hides_end = false;
    return reopen(d, info);
}

static bool explain_refusal(container_kind kind, gft_error *error) {
    enum { FORMAT_MPEG = 0x230000 }; // which the header of libsndfile 1.0 lacks
    SF_FORMAT_INFO mpeg = {.format = FORMAT_MPEG};
    const char *cause = sf_strerror(NULL);
    if (kind == CONTAINER_MP3 && sf_command(NULL, SFC_GET_FORMAT_INFO, &mpeg, sizeof mpeg) != 0) {
        return gft_fail(error,
                        "it is MP3, which the installed %s cannot read; convert it to Ogg Vorbis, "
                        "or install libsndfile 1.1 or later with MP3",
                        sf_version_string());
    }
    return gft_fail(error, "it is damaged, cut short or of another codec; export it again (%s)",
                    cause);
}

// libsndfile counts the padding of the last block of ADPCM, which would be a gap in a loop.
static void trim_last_block(decoder *d, int encoding) {
    const gft_bytes fact = container_chunk(d->file, "fact");
    const uint32_t stated = fact.size >= 4 ? gft_little_endian(fact.data, 4) : 0;
    if ((encoding == SF_FORMAT_IMA_ADPCM || encoding == SF_FORMAT_MS_ADPCM) && stated > 0 &&
        stated < d->frames && d->frames - stated < LONGEST_ADPCM_BLOCK) {
        d->frames = stated;
    }
}

static gft_sound_loop read_loop(const decoder *d) {
    if (d->kind == CONTAINER_OGG || d->kind == CONTAINER_FLAC) {
        return comments_loop(d->file, d->rate);
    }
    SF_INSTRUMENT instrument = {0};
    const bool has_loop =
        sf_command(d->handle, SFC_GET_INSTRUMENT, &instrument, sizeof instrument) == SF_TRUE &&
        instrument.loop_count > 0 && instrument.loops[0].mode != SF_LOOP_NONE &&
        instrument.loops[0].end > 1;
    return has_loop ? (gft_sound_loop){instrument.loops[0].start, instrument.loops[0].end}
                    : (gft_sound_loop){0};
}

bool decoder_open(decoder *d, gft_bytes file, gft_error *error) {
    const container_kind kind = container_kind_of(file);
    SF_INFO info;
    *d = (decoder){.file = file, .kind = kind};
    if (kind == CONTAINER_WAV && container_state_of(file) == CONTAINER_UNFINISHED) {
        d->unwritten_size = container_chunk(file, "data").data - file.data - 4;
    }
    // libsndfile has readers for many more formats, which a damaged file should not reach.
    if (kind == CONTAINER_UNKNOWN) {
        return gft_fail(error, "it is not WAV, AIFF, Ogg Vorbis, Opus, MP3 or FLAC");
    }
    if (!(kind == CONTAINER_MP3 ? open_mp3(d, &info) : reopen(d, &info))) {
        return explain_refusal(kind, error);
    }
    if (info.channels > MOST_CHANNELS || info.samplerate > HIGHEST_RATE) {
        decoder_close(d);
        return gft_fail(error, "it has %d channels at %d Hz, and the limits are %d and %d Hz",
                        info.channels, info.samplerate, MOST_CHANNELS, HIGHEST_RATE);
    }
    d->channels = (uint32_t)info.channels;
    d->rate = (uint32_t)info.samplerate;
    const bool is_chained = next_part(d).data != NULL;
    const bool has_length = !is_chained && (uint64_t)info.frames < UINT32_MAX;
    d->frames = has_length ? (uint32_t)info.frames : UINT32_MAX;
    d->can_seek = has_length && seeks_exactly(info.format & SF_FORMAT_SUBMASK);
    // Even the later versions land past a frame that is on the last page of Vorbis.
    const bool is_vorbis = (info.format & SF_FORMAT_SUBMASK) == SF_FORMAT_VORBIS;
    const uint64_t tail =
        is_vorbis ? container_last_page_frames(d->part) + LONGEST_VORBIS_BLOCK : 0;
    d->last_seekable = tail < d->frames ? d->frames - (uint32_t)tail : 0;
    d->loop = read_loop(d);
    if (kind == CONTAINER_WAV) {
        trim_last_block(d, info.format & SF_FORMAT_SUBMASK);
    }
    return true;
}

static void reorder(float *samples, uint32_t count, uint32_t channels) {
    // By the number of channels: where Vorbis and Opus have each of WAV's.
    static const uint8_t places[MOST_CHANNELS + 1][MOST_CHANNELS] = {
        [3] = {0, 2, 1},          [4] = {0, 1, 2, 3},          [5] = {0, 2, 1, 3, 4},
        [6] = {0, 2, 1, 5, 3, 4}, [7] = {0, 2, 1, 6, 5, 3, 4}, [8] = {0, 2, 1, 7, 5, 6, 3, 4}};
    for (float *frame = samples; frame < samples + (size_t)count * channels; frame += channels) {
        float decoded[MOST_CHANNELS];
        memcpy(decoded, frame, channels * sizeof *frame);
        for (uint32_t channel = 0; channel < channels; channel++) {
            frame[channel] = decoded[places[channels][channel]];
        }
    }
}

uint32_t decoder_read(decoder *d, float *samples, uint32_t count) {
    const uint32_t left = d->frames - d->position, wanted = count < left ? count : left;
    sf_count_t got = 0;
    for (bool goes_on = d->handle && wanted > 0; goes_on; goes_on = got <= 0 && open_next_part(d)) {
        got = sf_readf_float(d->handle, samples, wanted);
    }
    const uint32_t frames = got > 0 ? (uint32_t)got : 0;
    if (d->kind == CONTAINER_OGG && d->channels > 2) {
        reorder(samples, frames, d->channels);
    }
    d->position += frames;
    return frames;
}

uint32_t decoder_skip(decoder *d, uint32_t count) {
    float samples[SKIPPED_AT_ONCE * MOST_CHANNELS];
    uint32_t done = 0;
    for (uint32_t got = 1; got > 0 && done < count; done += got) {
        const uint32_t left = count - done;
        got = decoder_read(d, samples, left < SKIPPED_AT_ONCE ? left : SKIPPED_AT_ONCE);
    }
    return done;
}

bool decoder_seek(decoder *d, uint32_t frame) {
    if (frame == d->position) {
        return true;
    }
    const uint32_t run_up = d->kind == CONTAINER_MP3 ? MP3_RUN_UP : 0;
    const uint32_t wanted = frame > run_up ? frame - run_up : 0;
    const uint32_t from = wanted < d->last_seekable ? wanted : d->last_seekable;
    SF_INFO info;
    if (d->handle && d->can_seek && from > 0 && sf_seek(d->handle, from, SEEK_SET) == from) {
        d->position = from;
    } else if (!reopen(d, &info)) {
        return false;
    }
    decoder_skip(d, frame - d->position);
    return d->position == frame;
}
