// Reads a run's files, and watches them from then on. Any thread.
#ifndef RESOURCE_READ_H
#define RESOURCE_READ_H

#include "loading.h"

// Gets the run its own bytes, or marks it as failed. `data` is the run.
void resource_read_own_file(void *data);
// Makes a change to the file reload this resource, although it has no use for the bytes.
void resource_watch_also(resource_run *run, gft_name file);

// As in the interface.
bool resource_read(gft_load *load, const char *path, gft_bytes *bytes, gft_name *found,
                   gft_error *error);

#endif
