// SDL_mixer decodes only to the mix's rate, and its resampler may keep the last 512 frames back. A
// file that claims that rate is decoded sample for sample, and clips.c can then convert all of it.
#include "state.h"

enum {
    FLAC_RATE = 18, // 20 bits, the highest first
    OGG_CHECKSUM = 22,
    OGG_PACKET = 28, // the first page holds one packet, of one segment
    VORBIS_RATE = OGG_PACKET + 12,
    OGG_FIRST_PAGE = OGG_PACKET + 30,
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
