// Recordings that begin from a capture: writing the last stretch of history as one, and beginning a
// replay from one. Main thread.
#ifndef TIMELINE_EVIDENCE_H
#define TIMELINE_EVIDENCE_H

#include <graft/log.h>
#include <graft/path.h>

// Writes the frames before the place `end`. With a NULL `path` it chooses one, in which `occasion`
// says what the recording is of.
bool evidence_write(uint64_t end, const char *path, const char *occasion, gft_path *written,
                    gft_error *error);
// If the recording that is being replayed begins from a capture, lays that over the game. Call it
// when the modules have started.
bool evidence_restore(gft_error *error);

#endif
