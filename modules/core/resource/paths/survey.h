// What is in the content folders, looked at once for all the files that go missing together.
// Without it, each would search every folder for another spelling or a new name. Any thread.
#ifndef RESOURCE_SURVEY_H
#define RESOURCE_SURVEY_H

#include "../cache/cache.h"

// In these two, `as_of` is a value of the cache's `change_count`: what was learnt before that
// change is looked at afresh.

// False only if the folder surely has no entry that is the first part of `path` but for letter
// case.
bool resource_survey_may_have(uint64_t as_of, const char *folder, const char *path);
// The file below `root` that has the fingerprint and the extension of the one that was seen, or its
// name if it had no extension. Empty if there is none.
gft_name resource_survey_find(uint64_t as_of, const char *root, resource_sighting seen);
// Frees all that has been learnt. Main thread, while no load is running.
void resource_survey_clear(void);

// A hash of a path's first part that is the same in any letter case.
uint64_t resource_folded_hash(const char *path);

#endif
