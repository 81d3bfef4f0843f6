// The bytes that are read in place of files. The watcher's lock is held for each call.
#ifndef WATCH_STAND_INS_H
#define WATCH_STAND_INS_H

#include <graft/name.h>
#include <graft/platform.h>

// NULL data removes the file's stand-in. False if memory ran out.
bool stand_ins_set(gft_name path, gft_bytes bytes);
// Replaces what has been read from the file with its stand-in, if it has one. False, with `file`
// freed, if memory ran out.
bool stand_ins_apply(const char *path, gft_file *file, gft_error *error);
void stand_ins_close(void);

#endif
