// The journal behind `--record` and `--replay`: all that enters a run from outside, frame by frame.
//
// Time, input, finished loads and the user's files are journaled for you. A module that brings in
// something else, such as a network message, describes it as a struct and does this:
//
//     if (gft_journal->mode() == GFT_JOURNAL_REPLAYING) {
//         for (Message m; gft_journal->recall(gft_type_of(Message), &m);) { apply(&m); }
//     } else {
//         for (Message m; receive(&m);) { gft_journal->note(gft_type_of(Message), &m); apply(&m); }
//     }
#ifndef GRAFT_JOURNAL_H
#define GRAFT_JOURNAL_H

#include <graft/declare.h>
#include <graft/interface.h>

// Whether the run is being recorded, is the replay of a recording, or neither.
typedef enum gft_journal_mode {
    GFT_JOURNAL_OFF,
    GFT_JOURNAL_RECORDING,
    GFT_JOURNAL_REPLAYING,
} gft_journal_mode;

// Recording and replay of what enters a run from outside. A module gets `gft_journal` by listing
// `uses(journal)` in GFT_MODULE.
GFT_INTERFACE(journal, 1,
    // Whether this frame's entries are being noted or recalled, for a file or for the timeline.
    // While the timeline is held it is GFT_JOURNAL_RECORDING, and what is noted goes to the frame
    // with which the game goes on. Main thread.
    (gft_journal_mode, mode, (void)),
    // Copies the entry, a struct with no containers, into this frame of the recording, if one is
    // being made. If it cannot be written, an error is logged and the recording ends. In a frame
    // that is being run again after its fault, an entry that it lacked is added. Main thread.
    (void, note, (const gft_type *type, const void *entry)),
    // In a replay, takes the next entry of that type that was noted in this frame. False if there
    // is none. An entry that cannot be read also gives false, and ends the run with an error. Main
    // thread.
    (bool, recall, (const gft_type *type, void *entry)),
    // Whether the run has `--record`, `--replay` or neither, whatever the timeline is doing. Main
    // thread.
    (gft_journal_mode, file_mode, (void)));

#endif
