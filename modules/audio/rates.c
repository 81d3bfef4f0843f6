// SDL_mixer decodes only to the mix's rate, and its resampler may keep the last 512 frames back. A
// file that claims that rate is decoded sample for sample, and clips.c can then convert all of it.
// An MP3 file cannot claim another rate, so it is made longer instead.
#include "state.h"

enum {
    FLAC_RATE = 18, // 20 bits, the highest first
    OGG_CHECKSUM = 22,
    OGG_PACKET = 28, // the first page holds one packet, of one segment
    VORBIS_RATE = OGG_PACKET + 12,
    OGG_FIRST_PAGE = OGG_PACKET + 30,
    ID3_HEADER = 10,
    XING_LATEST = 38, // where the tag may begin in the first frame: name, flags, frames, bytes
    XING_SIZE = 16,
    ENCORE_FRAMES = 1000, // more than fit in ENCORE_BYTES, so that the decoder reads them all
};

static uint32_t relabel_flac(uint8_t *at) {
    const uint32_t rate = (uint32_t)at[0] << 12 | (uint32_t)at[1] << 4 | (uint32_t)at[2] >> 4;
    at[0] = MIX_RATE >> 12;
    at[1] = MIX_RATE >> 4 & 0xff;
    at[2] = (uint8_t)(MIX_RATE % 16 * 16 + at[2] % 16);
    return rate;
}

// Returns the number that was there.
static uint32_t exchange(uint8_t *at, uint32_t number) {
    uint32_t old;
    memcpy(&old, at, sizeof old);
    number = SDL_SwapLE32(number);
    memcpy(at, &number, sizeof number);
    return SDL_SwapLE32(old);
}

static uint32_t relabel_ogg(uint8_t *page) {
    const uint32_t rate = exchange(page + VORBIS_RATE, MIX_RATE);
    exchange(page + OGG_CHECKSUM, 0);
    uint32_t sum = 0;
    for (size_t i = 0; i < OGG_FIRST_PAGE; i++) {
        sum ^= (uint32_t)page[i] << 24;
        for (int bit = 0; bit < 8; bit++) {
            sum = sum << 1 ^ (sum >> 31 ? 0x04c11db7u : 0);
        }
    }
    exchange(page + OGG_CHECKSUM, sum);
    return rate;
}

uint32_t audio_relabel(uint8_t *file, size_t size) {
    if (size < OGG_FIRST_PAGE) {
        return 0;
    }
    if (memcmp(file, "fLaC", 4) == 0) {
        return relabel_flac(file + FLAC_RATE);
    }
    return memcmp(file, "OggS", 4) == 0 && memcmp(file + OGG_PACKET, "\1vorbis", 7) == 0
               ? relabel_ogg(file)
               : 0;
}

// The length of the ID3 tag that the file begins with, if any. It is given in four times seven
// bits.
static size_t id3_size(const uint8_t *file, size_t size) {
    if (size < ID3_HEADER || memcmp(file, "ID3", 3) != 0) {
        return 0;
    }
    return ID3_HEADER +
           ((size_t)file[6] << 21 | (size_t)file[7] << 14 | (size_t)file[8] << 7 | file[9]);
}

static void add_big_endian(uint8_t *at, uint32_t more) {
    uint32_t number;
    memcpy(&number, at, sizeof number);
    number = SDL_SwapBE32(SDL_SwapBE32(number) + more);
    memcpy(at, &number, sizeof number);
}

size_t audio_prolong(uint8_t *file, size_t size) {
    const size_t first = id3_size(file, size);
    for (size_t at = first; at <= first + XING_LATEST && at + XING_SIZE <= size; at++) {
        uint8_t *tag = file + at;
        if ((memcmp(tag, "Xing", 4) == 0 || memcmp(tag, "Info", 4) == 0) && tag[7] & 1) {
            const size_t added = SDL_min(size - first, (size_t)ENCORE_BYTES);
            memcpy(file + size, file + first, added);
            add_big_endian(tag + 8, ENCORE_FRAMES);
            add_big_endian(tag + 12, tag[7] & 2 ? (uint32_t)added : 0);
            return size + added;
        }
    }
    return 0;
}
