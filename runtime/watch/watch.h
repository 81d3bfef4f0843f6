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
void watch_close(void);

#endif
