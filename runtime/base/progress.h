// How far the run has got: the frames completed, and whether it has been asked to end. Any thread.
#ifndef BASE_PROGRESS_H
#define BASE_PROGRESS_H

#include <graft/base.h>

// The number of frames that have been completed.
uint64_t progress_frames(void);
// Only the frame loop calls this.
void progress_set_frames(uint64_t completed);

// Implements gft_host->quit. It is safe in a signal handler.
void progress_quit(bool success);
// Whether anyone has asked to quit.
bool progress_quitting(void);
// Whether anyone has asked to quit with failure.
bool progress_failed(void);
// Forgets the requests to quit, for the next runtime in this process.
void progress_close(void);

#endif
