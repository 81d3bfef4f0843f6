// The file watcher. It posts a gft_file_change when a file's content has really changed and its
// writer has paused. The events arrive at the start of a frame, just before GFT_PHASE_RELOAD.
#ifndef GRAFT_WATCH_H
#define GRAFT_WATCH_H

#include <graft/name.h>
#include <graft/platform.h>

GFT_STRUCT(gft_file_change,
    (gft_name, path), // as it was given to the watcher
    (bool, missing));

// Any thread. Paths are absolute. With `--no-watch` nothing is watched.
GFT_INTERFACE(watch, 1,
    // Reads the file as gft_platform->read_file does, and from then on reports when it differs from
    // what was read, so no save can fall between the two. It is watched even if the read fails.
    (bool, read_file, (const char *path, gft_allocator allocator, gft_file *file,
                       gft_error *error)),
    // Watches every file below the folder, now or later, except hidden ones, editors' scratch files
    // and CMake build trees.
    (void, folder, (const char *path)),
    // Undoes one `read_file` or `folder`. A path is watched until all of them are undone.
    (void, forget, (const char *path)));

#endif
