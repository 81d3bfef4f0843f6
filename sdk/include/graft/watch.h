// The file watcher. It posts a gft_file_change when a file's content has really changed and its
// writer has paused. The events arrive at the start of a frame, just before GFT_PHASE_RELOAD.
#ifndef GRAFT_WATCH_H
#define GRAFT_WATCH_H

#include <graft/name.h>
#include <graft/platform.h>

// An event that says that a watched file's content has changed.
GFT_STRUCT(gft_file_change,
    (gft_name, path), // as it was given to the watcher
    (bool, missing)); // the file has been deleted or moved away

// The file watcher. A module gets `gft_watch` by listing `uses(watch)` in GFT_MODULE. With
// `--no-watch` nothing is watched.
GFT_INTERFACE(watch, 1,
    // Reads the file at an absolute path, for the caller to free with gft_file_free, and from then
    // on reports when it differs from what was read. So no save can fall between the two. False if
    // it cannot be read, but it is watched even then, until `forget`. Any thread.
    (bool, read_file, (const char *path, gft_allocator allocator, gft_file *file,
                       gft_error *error)),
    // Watches every file below the folder at an absolute path, now or later, until `forget`. Hidden
    // files, editors' scratch files and CMake build trees are left out. Any thread.
    (void, folder, (const char *path)),
    // Undoes one `read_file` or `folder` of this path, which is watched until all of them are
    // undone. Any thread.
    (void, forget, (const char *path)),
    // Has `read_file` give a copy of these bytes in place of the file's at an absolute path, as for
    // an edit that is not saved yet. With NULL data it gives the file's own again. With `report`,
    // that counts as a change of the file. False if memory ran out. Any thread.
    (bool, stand_in, (const char *path, gft_bytes bytes, bool report)));

#endif
