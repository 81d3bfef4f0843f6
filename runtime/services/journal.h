// The runtime's side of the journal. Main thread.
#ifndef SERVICES_JOURNAL_H
#define SERVICES_JOURNAL_H

#include <graft/host.h>
#include <graft/journal.h>

// Either file may be NULL. It settles the options' `seed` and `lockstep`, which a recording keeps.
bool journal_open(const char *record, const char *replay, gft_options *options, gft_error *error);
// Call this when the set is known, and before any module starts. `set` is its name, or NULL.
void journal_start(const char *set);
// Creates a recording's file. It comes after the modules' start, so that an earlier recording which
// they have read, or a start that fails, leaves that file as it was.
bool journal_create_file(gft_error *error);
void journal_close(void);

// Begins a frame that covers this many fixed steps of real time, and returns how many it is to
// cover: in a replay, what it did when it was recorded.
float journal_begin_frame(float steps);
// Whether a replay has no frame after the one that has begun.
bool journal_replay_ended(void);

#endif
