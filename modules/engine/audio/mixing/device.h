// The sound device, which runs the mixer through any number of swaps of this module. Main thread.
#ifndef AUDIO_DEVICE_H
#define AUDIO_DEVICE_H

#include "mixer.h"

typedef struct device device;

// Opens the default device, to take `buffer_frames` at once. NULL, with the cause, if that fails.
device *device_open(gft_allocator allocator, int buffer_frames, gft_error *error);
// Has the device mix with this build from now on. False, with the cause, if it cannot.
bool device_attach(device *d, gft_error *error);
mixer *device_mixer(device *d);
// Ends the audio thread, and frees the device. NULL is ignored.
void device_close(device *d);

#endif
