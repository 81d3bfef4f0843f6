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

typedef enum gft_journal_mode {
    GFT_JOURNAL_OFF,
    GFT_JOURNAL_RECORDING,
    GFT_JOURNAL_REPLAYING,
} gft_journal_mode;

// Main thread. An entry is a struct with no containers.
GFT_INTERFACE(journal, 1,
    (gft_journal_mode, mode, (void)),
    // Adds the entry to this frame of the recording, if one is being made.
    (void, note, (const gft_type *type, const void *entry)),
    // Takes the next entry of that type that was noted in this frame. False if there is none.
    (bool, recall, (const gft_type *type, void *entry)));

#endif
