// The tag in an MP3 file's first frame that states its length, and how much of it is the encoder's.
#include "state.h"

#include <graft/endian.h>

enum {
    ID3_HEADER = 10,
    XING_LATEST = 38, // where the tag may begin in the first frame: name, flags, frames, bytes
    XING_SIZE = 16,
    LAME_GAPS = 21,       // where its part of the tag has 12 bits of delay and 12 of padding
    DECODER_DELAY = 529,  // in samples, by the standard's filters
    ENCORE_FRAMES = 1000, // more than fit in ENCORE_BYTES, so that the decoder reads them all
};

// The length of the ID3 tag that the file begins with, if any. It is given in four times seven
// bits.
static size_t id3_size(const uint8_t *file, size_t size) {
    if (size < ID3_HEADER || memcmp(file, "ID3", 3) != 0) {
        return 0;
    }
    return ID3_HEADER +
           ((size_t)file[6] << 21 | (size_t)file[7] << 14 | (size_t)file[8] << 7 | file[9]);
}

// Where a tag that counts the frames begins, or 0.
static size_t find_tag(const uint8_t *file, size_t size) {
    const size_t first = id3_size(file, size);
    for (size_t at = first + 4; at <= first + XING_LATEST && at + XING_SIZE <= size; at++) {
        const uint8_t *tag = file + at;
        if ((memcmp(tag, "Xing", 4) == 0 || memcmp(tag, "Info", 4) == 0) && tag[7] & 1) {
            return at;
        }
    }
    return 0;
}

static void add_big_endian(uint8_t *at, uint32_t more) {
    const uint32_t number = SDL_SwapBE32(gft_big_endian(at, 4) + more);
    memcpy(at, &number, sizeof number);
}

size_t audio_mp3_prolong(uint8_t *file, size_t size) {
    const size_t first = id3_size(file, size), at = find_tag(file, size);
    if (!at) {
        return 0;
    }
    const size_t added = SDL_min(size - first, (size_t)ENCORE_BYTES);
    memcpy(file + size, file + first, added);
    add_big_endian(file + at + 8, ENCORE_FRAMES);
    add_big_endian(file + at + 12, file[at + 7] & 2 ? (uint32_t)added : 0);
    return size + added;
}

audio_span audio_mp3_span(gft_bytes file, double decoded) {
    static const double rates[] = {44100, 48000, 32000, 1}, divisors[] = {4, 1, 2, 1};
    const audio_span all = {0, decoded};
    const size_t at = find_tag(file.data, file.size);
    if (!at) {
        return all;
    }
    // The other flags are for a count of bytes, a table for seeking, and a quality.
    const uint8_t flags = file.data[at + 7];
    const size_t lame = at + 12 + (flags & 2 ? 4 : 0) + (flags & 4 ? 100 : 0) + (flags & 8 ? 4 : 0);
    if (lame + LAME_GAPS + 4 > file.size || !file.data[lame]) {
        return all;
    }
    const uint8_t *header = file.data + id3_size(file.data, file.size);
    const int version = header[1] >> 3 & 3;
    const double rate = rates[header[2] >> 2 & 3] / divisors[version];
    const double frame = version == 3 ? 1152 : 576;
    const double samples = frame * gft_big_endian(file.data + at + 8, 4);
    const uint32_t gaps = gft_big_endian(file.data + lame + LAME_GAPS, 4);
    const uint32_t delay = gaps >> 20, padding = gaps >> 8 & 0xfff;
    const bool tag_was_played = SDL_fabs(decoded * rate - (frame + samples)) < 1;
    if (!tag_was_played || padding < DECODER_DELAY || delay + padding >= samples) {
        return all;
    }
    return (audio_span){(frame + delay + DECODER_DELAY) / rate,
                        (frame + DECODER_DELAY + samples - padding) / rate};
}
