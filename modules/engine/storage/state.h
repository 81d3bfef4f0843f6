// The storage module's lasting state and settings, and what its files share.
#ifndef STORAGE_STATE_H
#define STORAGE_STATE_H

#include <graft/array.h>
#include <graft/capture.h>
#include <graft/frame.h>
#include <graft/jobs.h>
#include <graft/journal.h>
#include <graft/map.h>
#include <graft/module.h>
#include <graft/platform.h>

// What the game is about to do with a file.
typedef enum storage_use {
    STORAGE_CHECK, // whether it exists
    STORAGE_READ,
    STORAGE_REPLACE,
    STORAGE_REMOVE,
    STORAGE_OPEN, // by its path, so it may do either
    STORAGE_LOAD, // as a resource, of which the resource module keeps the history
} storage_use;

// A player's file that a run with a journal has used.
GFT_STRUCT(storage_file,
    (gft_name, name),
    (uint32_t, writes), // how often the game has replaced or opened it
    (bool, known),      // the game has read it, so the journal and keyframes give its bytes
    (bool, is_blank),   // it has only asked whether it exists, so they give it as empty
    (bool, in_copy),    // the bytes that the game would find are the copy's, and not the real one's
    (bool, is_open),    // the game has had its path in this frame
    (uint64_t, fingerprint), // of the real file, when the game last used it
    (uint64_t, hash),        // of those bytes; 0 if they have not been read since it wrote them
    (gft_chunk, captured)); // that has those bytes, if a keyframe still has it

// A file's bytes from the journal, which wait for the game to use the file.
GFT_STRUCT(storage_recalled,
    (gft_name, name), // empty in a recording of release 1.0
    (uint32_t, writes),
    (bool, missing),
    (bool, is_blank),
    (array(uint8_t), bytes));

GFT_STATE(storage_state, storage,
    (map(storage_file), files), // by the name's hash
    (array(storage_recalled), recalled),
    (bool, has_open_files),
    // By the path of each file that has been read or written: the layout of a struct that can
    // replace it without a loss, or 0.
    (map(uint64_t), lossless_layout));

GFT_SETTINGS(storage_settings, settings,
    (text(101), name) help("Of the game's folder; by default, the set's name"),
    (gft_name, folder) help("A path, in place of that folder"));

static inline bool storage_knows_enough(const storage_file *file, storage_use use) {
    return file->known && (!file->is_blank || use == STORAGE_CHECK);
}

// paths.c

// False if the name cannot be that of a player's file.
bool storage_check_name(const char *name, gft_error *error);
// Where the file itself is, and with `make_folder`, makes its folder.
bool storage_real_path(const char *name, bool make_folder, gft_path *path, gft_error *error);
// Where the copy is that replays and frames which are run again use.
bool storage_copy_path(const char *name, gft_path *path, gft_error *error);
// Where steps that nobody is to notice write.
bool storage_spare_path(const char *name, gft_path *path, gft_error *error);
// Whether the whole run keeps away from the real files.
bool storage_uses_only_copies(void);
// The end of the absolute path that is the name of a player's file, or NULL if it is none.
const char *storage_name_of(const char *file);

// values.c

// These are gft_storage's `read` and `write`, by path. `error` is not NULL.
bool storage_read_value(const char *path, const gft_type *type, void *value, gft_error *error);
bool storage_write_value(const char *path, const gft_type *type, const void *value,
                         gft_error *error);

// replay.c: files in the journal

// Never 0.
uint64_t storage_hash(gft_bytes bytes, bool missing);
// False if there is no such file. A file that `is_blank` is not read.
bool storage_read_known(const storage_file *file, const char *path, gft_file *content);
// Notes what the real file has, unless the journal has that already.
void storage_record(storage_file *file, storage_use use, const char *path);
// Gives the copy what the journal has for this use of the file. False if it has nothing.
bool storage_recall(storage_file *file, bool is_first_use, bool reads, const char *copy);
void storage_forget_recalled(void);
// Makes the file hold these bytes, or removes it. A failure is logged.
void storage_put(const char *path, gft_bytes bytes, bool missing);

// uses.c

// Call before each use of a file. Gives the path that it is to be made at.
bool storage_begin_use(const char *name, storage_use use, gft_path *path, gft_error *error);
// Call once the game has replaced or removed it.
void storage_end_write(const char *name);
// Takes what has happened in this frame to the files that the game has opened for its own doing.
void storage_close_files(void);

// capture.c

void storage_attach_capture(void);

#endif
