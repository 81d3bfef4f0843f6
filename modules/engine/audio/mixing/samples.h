// What sounds and music share on their way from a file to a track. Any thread.
#ifndef AUDIO_SAMPLES_H
#define AUDIO_SAMPLES_H

#include <graft/sound.h>

// Copies `count` frames, and mixes more than two channels down to two. Samples that are no numbers,
// or far too large or small, are made harmless.
void samples_convert(float *out, const float *in, uint32_t count, uint32_t channels);
// The frames that repeat, in a sound of this length with these loop points.
gft_sound_loop samples_loop(gft_sound_loop given, uint32_t frames);
// The frame of the file that is heard after `heard` others, if it repeats `loop`.
uint32_t samples_wrap(gft_sound_loop loop, uint64_t heard);
// The number of frames in so many seconds. It is 0 if they are negative or no number.
int64_t samples_in(double seconds, uint32_t rate);

#endif
