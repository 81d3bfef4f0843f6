// Sounds: WAV files as samples in memory.
#ifndef GRAFT_SOUND_H
#define GRAFT_SOUND_H

#include <graft/resource.h>

typedef struct gft_sound_data {
    const float *samples; // one for each channel of each frame; full scale is -1 to 1
    uint32_t frames;
    uint32_t channels;
    uint32_t rate; // frames a second
} gft_sound_data;

GFT_RESOURCE(gft_sound, gft_sound_data);

#endif
