// Reads the journal's text a frame at a time. Main thread.
#ifndef SERVICES_PLAYBACK_H
#define SERVICES_PLAYBACK_H

#include <graft/json.h>
#include <graft/platform.h>

enum { PLAYBACK_LONGEST_LINE = 32 << 20, PLAYBACK_MOST_ENTRIES = 1 << 20 };

// Where a line begins in the journal's text.
typedef struct journal_position {
    uint64_t offset;
    uint64_t line; // how many lines come before it, in a file that is being replayed
} journal_position;

// Errors begin with this name and the number of the line.
void playback_open(const char *name);
void playback_close(void);
bool playback_blame(uint64_t line, gft_error *error);

// Parses the next line that is not blank, and moves `at` past it. `document` is NULL at the end.
bool playback_read_line(journal_position *at, gft_json_document **document, gft_error *error);
// Takes in the entries from `at` on, up to the line that begins the next frame.
bool playback_read_entries(journal_position at, gft_error *error);
// Moves to a line that begins a frame, or to the end, with no entries.
bool playback_seek(journal_position at, gft_error *error);
// Where the next frame begins.
journal_position playback_position(void);
// The length of the next frame in steps; negative if there is none.
float playback_next_length(void);
// Takes in the next frame's entries.
bool playback_begin_frame(gft_error *error);
// Has the text end here.
void playback_stop(void);

// Takes the next entry of this name, for the caller to close. NULL if there is none.
gft_json_document *playback_take(const char *name, uint64_t *line);
// Whether the present frame's text has this very line.
bool playback_has_line(gft_bytes line);

#endif
