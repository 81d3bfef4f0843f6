// Adds a base to a game's set file, and leaves the rest of its text as it is.
#ifndef LAUNCHER_NEW_BASE_H
#define LAUNCHER_NEW_BASE_H

#include <graft/json_edit.h>

typedef struct new_base {
    gft_path file;
    gft_json_text text; // that the file is to have
} new_base;

// `game` is a set file, or the folder of a graft.json. `folder` is absolute. It writes nothing.
bool new_base_prepare(new_base *base, const char *game, const char *folder, gft_error *error);
bool new_base_write(const new_base *base, gft_error *error);
void new_base_free(new_base *base);

#endif
