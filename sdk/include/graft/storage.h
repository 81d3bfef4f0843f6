// The player's own files: settings, scores and saves, in the game's part of the user's data folder.
//
//     GFT_STRUCT(Records, (int, best));
//     gft_storage->read("records.json", gft_type_of(Records), &game->records, NULL);
//     gft_storage->save("slot1.save", NULL);
//
// A name is up to 100 letters, digits, spaces, `-`, `_` and `.`, and begins with a letter or a
// digit. A recording keeps what the game found, and neither a replay nor a frame that is run again
// changes the player's files.
#ifndef GRAFT_STORAGE_H
#define GRAFT_STORAGE_H

#include <graft/declare.h>
#include <graft/interface.h>
#include <graft/path.h>

// Reads and writes the player's files by name. In a parallel system, every call fails.
GFT_INTERFACE(storage, 1,
    // Whether the player has a file of this name. An invalid name is an error in the log. Main
    // thread.
    (bool, exists, (const char *name)),
    // Reads a file over `value`, a struct. With no such file it succeeds, and `value` stays as it
    // is, as it does on failure. A value that the struct has no room for is logged, and the rest
    // are read. A file that cannot be understood at all is a failure, and is copied to
    // NAME.damaged. With a NULL `error`, a failure is logged. Main thread.
    (bool, read, (const char *name, const gft_type *type, void *value, gft_error *error)),
    // Writes `value`, a struct, as JSON, replacing the file atomically. If this run has used the
    // file and it has values that the struct has no room for, it is first copied to NAME.old, and
    // if that fails, so does this. With a NULL `error`, a failure is logged. Main thread.
    (bool, write, (const char *name, const gft_type *type, const void *value, gft_error *error)),
    // Saves the whole game to a player's file, with gft_scene->save. Fails if that does, or if the
    // set has no scene module. With a NULL `error`, a failure is logged. Main thread.
    (bool, save, (const char *name, gft_error *error)),
    // Replaces the game with a save among the player's files, with gft_scene->open_save. Fails if
    // that does, or if the set has no scene module. With a NULL `error`, a failure is logged. Main
    // thread.
    (bool, open_save, (const char *name, gft_error *error)),
    // Deletes the player's file, if it exists. An invalid name is an error in the log. Main thread.
    (void, remove, (const char *name)),
    // Writes the file's full path, for formats of your own, and makes its folder. JSON, and so a
    // save, names a resource that is loaded from there "player:NAME". Fails if the name is invalid
    // or the folder cannot be made. With a NULL `error`, a failure is logged. In a frame that is
    // run again the path is that of a copy, so ask for it at each use. Main thread.
    (bool, path, (const char *name, gft_path *path, gft_error *error)));

#endif
