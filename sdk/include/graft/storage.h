// The player's own files: settings, scores and saves, in the game's part of the user's data folder.
//
//     GFT_STRUCT(Records, (int, best));
//     gft_storage->read("records.json", gft_type_of(Records), &game->records, NULL);
//     gft_storage->save("slot1.save", NULL);
//
// A name is up to 100 letters, digits, spaces, `-`, `_` and `.`, and begins with a letter or a
// digit. A recording keeps what the game found, and a replay leaves the player's files alone.
#ifndef GRAFT_STORAGE_H
#define GRAFT_STORAGE_H

#include <graft/declare.h>
#include <graft/interface.h>
#include <graft/path.h>

// Main thread. With a NULL `error`, a failure goes to the log.
GFT_INTERFACE(storage, 1,
    (bool, exists, (const char *name)),
    // Reads over `value`, a struct. With no such file it succeeds, and `value` stays as it is, as it
    // does on failure. Keys that the struct lacks are passed over. A file that cannot be understood
    // is copied to NAME.damaged, so that the next `write` loses nothing.
    (bool, read, (const char *name, const gft_type *type, void *value, gft_error *error)),
    // The file is replaced in one step.
    (bool, write, (const char *name, const gft_type *type, const void *value, gft_error *error)),
    // As gft_scene's calls of these names, for which the set needs the scene module.
    (bool, save, (const char *name, gft_error *error)),
    (bool, open_save, (const char *name, gft_error *error)),
    (void, remove, (const char *name)),
    // Where the file is, for formats of your own. Its folder is made.
    (bool, path, (const char *name, gft_path *path, gft_error *error)));

#endif
