// The runtime's side of the watcher. Main thread.
#ifndef WATCH_WATCH_H
#define WATCH_WATCH_H

#include "base/names.h"

#include <graft/watch.h>

// Posts a gft_file_change for each file that has changed and settled, and returns their paths,
// which last until the next call.
const name_list *watch_poll(void);
// Watches a file that there is no need to read.
void watch_file(const char *path);
// The hash by which the watcher tells contents apart. It is never 0. Any thread.
uint64_t watch_hash_content(gft_bytes content);
// Whether a watched source file has been saved since the last watch_poll. Any thread.
bool watch_has_unseen_source_edit(void);
void watch_close(void);

#endif
