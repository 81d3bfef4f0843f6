// Walks the folders whose every file is watched.
#ifndef WATCH_TREES_H
#define WATCH_TREES_H

#include <graft/name.h>

// Whether an entry of this name is hidden, or an editor's scratch file.
bool tree_ignores(const char *name);

// Visits each folder before what is in it, and each only once, however links lead to it.
void tree_walk(const char *root, void (*visit_folder)(gft_name path),
               void (*visit_file)(gft_name path));

#endif
