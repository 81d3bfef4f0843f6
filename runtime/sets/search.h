// Finds set files and libraries by name.
#ifndef SETS_SEARCH_H
#define SETS_SEARCH_H

#include "sets/set.h"

// The file for a set's name, as seen from `folder`. `asking` is the set that extends it, if any.
gft_name find_set(const char *folder, const char *name, gft_name asking, gft_error *error);

// The entry's library. If there is none, the error says where it was looked for.
gft_name find_library(const module_set *set, const set_entry *entry, gft_error *error);
// The place number `index` where the entry's library may be; empty past the last.
gft_name library_candidate(const module_set *set, const set_entry *entry, uint32_t index);

// Adds the names of a folder's files that end with `suffix`, without it.
void list_stems(const char *folder, const char *suffix, name_list *stems);

#endif
