// The runtime's side of the journal. A frame is replayed if the text has one at the journal's
// position, and is otherwise noted at the text's end. Main thread.
#ifndef SERVICES_JOURNAL_H
#define SERVICES_JOURNAL_H

#include "services/playback.h"

#include <graft/host.h>
#include <graft/journal.h>

// Either file may be NULL. It settles the options' `seed` and `lockstep`, which a recording keeps.
// With `for_history`, entries are noted even if no file is to have them, and stay in memory.
bool journal_open(const char *record, const char *replay, bool for_history, gft_options *options,
                  gft_error *error);
// Call this when the set is known, and before any module starts. `set` is its name, or NULL.
void journal_start(const char *set);
// Call this when the modules have started.
bool journal_end_start(gft_error *error);
void journal_close(void);

// The version of the format that is being replayed or written.
uint32_t journal_version(void);
// The header, and the entries of the modules' start.
gft_bytes journal_prologue(void);
// Whether the run is the replay of a file that has no frame after the one that has begun.
bool journal_replay_ended(void);

// Begins a frame that covers this many fixed steps of real time, and returns how many it is to
// cover: in a replay, what it did when it was recorded. With `amend`, entries that the last frame
// of the text lacks are added to it.
float journal_begin_frame(float steps, bool amend);
// While the game is held, nothing is recalled, and notes wait for the frame with which it goes on.
void journal_hold(bool held);
// Where the next frame begins.
journal_position journal_tell(void);
// Moves to where a frame begins, or to the end. Notes that wait are dropped.
void journal_seek(journal_position at);
// Drops the frames from the journal's position on, unless they are a file's that is being replayed.
void journal_truncate(void);

#endif
