// Sounds as samples in memory. The sound module loads WAV, and the audio module adds other formats.
#ifndef GRAFT_SOUND_H
#define GRAFT_SOUND_H

#include <graft/resource.h>

// A decoded sound, with its channels interleaved. It belongs to the resource, and is valid until
// the frame ends.
typedef struct gft_sound_data {
    const float *samples; // one for each channel of each frame; full scale is -1 to 1
    uint32_t frames;
    uint32_t channels;
    uint32_t rate; // frames a second
    GFT_SPARE(2);
} gft_sound_data;

// A handle to a sound that is decoded whole when it loads. This also declares gft_sound_load,
// gft_sound_request and gft_sound_get; see GFT_RESOURCE.
GFT_RESOURCE(gft_sound, gft_sound_data);

#endif
