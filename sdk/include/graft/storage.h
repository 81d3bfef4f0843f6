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
    // does on failure. A value that the struct has no room for is logged, and the rest are read. A
    // file that cannot be understood at all is a failure, and is copied to NAME.damaged.
    (bool, read, (const char *name, const gft_type *type, void *value, gft_error *error)),
    // The file is replaced in one step. If this run has used it and it has values that the struct
    // has no room for, it is first copied to NAME.old, and if that fails, so does this.
    (bool, write, (const char *name, const gft_type *type, const void *value, gft_error *error)),
    // As gft_scene's calls of these names, for which the set needs the scene module.
    (bool, save, (const char *name, gft_error *error)),
    (bool, open_save, (const char *name, gft_error *error)),
    (void, remove, (const char *name)),
    // Where the file is, for formats of your own. Its folder is made. JSON, and so a save, names a
    // resource that is loaded from there "player:NAME".
    (bool, path, (const char *name, gft_path *path, gft_error *error)));

#endif
