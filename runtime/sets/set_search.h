// Finds set files by name, and lists the files of a kind in a folder.
#ifndef SETS_SET_SEARCH_H
#define SETS_SET_SEARCH_H

#include "base/names.h"

#include <graft/log.h>

// The set file that `name` means in `folder`: a file, a folder's graft.json, a built-in set or an
// installed module. `asking` is the file that names it, if any. Empty on failure.
gft_name find_set(const char *folder, const char *name, gft_name asking, gft_error *error);

// Adds the names in the folder that end with `suffix`, without that.
void list_stems(const char *folder, const char *suffix, name_list *stems);

bool is_file(gft_name path);
// Whether two paths lead to one file, as through a link.
bool is_same_file(gft_name a, gft_name b);

// Frees `known`, and returns the hint for the one of them that is nearest to what is wanted.
const char *hint_among(gft_spelling *spelling, name_list *known);

#endif
