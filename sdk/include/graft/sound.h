// Sounds as samples in memory. The sound module loads WAV, and the audio module adds other formats.
#ifndef GRAFT_SOUND_H
#define GRAFT_SOUND_H

#include <graft/resource.h>

// The frames that a loop repeats: from `start` up to, but not including, `end`. What comes before
// them is heard once. If they are no part of the sound, as when both are 0, all of it repeats.
typedef struct gft_sound_loop {
    uint32_t start;
    uint32_t end;
} gft_sound_loop;

// A decoded sound, with its channels interleaved. It belongs to the resource, and is valid until
// the frame ends.
typedef struct gft_sound_data {
    const float *samples; // one for each channel of each frame; full scale is -1 to 1
    uint32_t frames;
    uint32_t channels;   // in WAV's order: left, right, centre, low frequency, back, side
    uint32_t rate;       // frames a second
    uint32_t padding;    // never read
    gft_sound_loop loop; // the file's loop points
    GFT_SPARE(1);
} gft_sound_data;

// A handle to a sound that is decoded whole when it loads. This also declares gft_sound_load,
// gft_sound_request and gft_sound_get; see GFT_RESOURCE.
GFT_RESOURCE(gft_sound, gft_sound_data);

#endif
