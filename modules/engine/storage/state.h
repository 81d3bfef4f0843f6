// The storage module's lasting state and settings, and what its files share.
#ifndef STORAGE_STATE_H
#define STORAGE_STATE_H

#include <graft/jobs.h>
#include <graft/map.h>
#include <graft/module.h>
#include <graft/platform.h>

GFT_STATE(storage_state, storage,
    (map(bool), journaled), // by the name's hash: the file has been recorded or replayed
    // By the path of each file that has been read or written: the layout of a struct that can
    // replace it without a loss, or 0.
    (map(uint64_t), lossless_layout));

GFT_SETTINGS(storage_settings, settings,
    (text(101), name),   // of the game's folder; by default, the set's name
    (gft_name, folder)); // in place of that folder

// The file's path. The folder is made only `for_writing`.
bool storage_locate(const char *name, bool for_writing, gft_path *path, gft_error *error);
// The end of the absolute path that is the name of a player's file, or NULL if it is none.
const char *storage_name_of(const char *file);

// These are gft_storage's `read` and `write`, by path. `error` is not NULL.
bool storage_read_value(const char *path, const gft_type *type, void *value, gft_error *error);
bool storage_write_value(const char *path, const gft_type *type, const void *value,
                         gft_error *error);

// Call before a file is first used: a recording takes a copy of it, and a replay puts that in
// place.
void storage_journal_file(const char *name, const char *path);

#endif
