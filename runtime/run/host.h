// The runtime's side of the host interface.
#ifndef RUN_HOST_H
#define RUN_HOST_H

#include <graft/host.h>

// Takes the run's options, and creates its events file and its private folder. `events_file` may
// be NULL.
bool host_open(const gft_options *options, const char *events_file, gft_error *error);

// Removes the run's private folder, unless that is the supervisor's.
void host_close(void);

// A replay that begins in the middle of a run has `--frames` count from there.
void host_count_frames_from(uint64_t first);

#endif
