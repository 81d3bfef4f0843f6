// Finds modules' libraries.
#ifndef SETS_SEARCH_H
#define SETS_SEARCH_H

#include "sets/set.h"
#include "sets/set_search.h"

#include <graft/sets.h>

// The places where an entry's library may be, in the order of search; empty past the last.
gft_name library_candidate(const module_set *set, const set_entry *entry, uint32_t index);
// The first of those that has a file; empty on failure.
gft_name find_library(const module_set *set, const set_entry *entry, gft_error *error);

// As gft_sets->redirect.
bool redirect_libraries(const gft_redirect *given, uint32_t count);
// Whether the redirects have changed since the last call.
bool libraries_have_moved(void);

#endif
