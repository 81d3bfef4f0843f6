// The journal's text: the lines of a recording. An offset counts from the recording's first byte,
// also when the early lines are no longer in memory. Main thread.
#ifndef SERVICES_TAPE_H
#define SERVICES_TAPE_H

#include <graft/log.h>
#include <graft/platform.h>

// Is given each change: from `offset` on, the text is `bytes` and no more.
typedef void (*tape_mirror_fn)(uint64_t offset, gft_bytes bytes);

// Has the text written to this file too, from when tape_create_file is called.
void tape_record_to(const char *path);
// Creates that file, if there is to be one, with the text so far. It comes after the modules'
// start, so that an earlier recording which they have read, or a start that fails, leaves it as it
// was.
bool tape_create_file(gft_error *error);
// Instead, goes on with the file of an earlier process of the run, from this offset.
bool tape_continue_file(uint64_t size, gft_error *error);
// Whether the text goes to a file, or will.
bool tape_is_recording(void);
// Logs the cause, which follows the file's name, and writes no more to the file.
void tape_end_recording(const char *cause);
// NULL sets none.
void tape_set_mirror(tape_mirror_fn mirror);
// Makes a recording's file the text, which then cannot be changed.
bool tape_load(const char *path, gft_error *error);
void tape_close(void);

// False if memory ran out.
bool tape_append(gft_bytes lines);
// Drops the text from `offset` on.
void tape_truncate(uint64_t offset);
// Blanks the entries of this name from `offset` on, unless the text is a loaded file's. No offset
// changes.
void tape_erase(uint64_t offset, const char *name);
// Frees the text before `offset`, which a file keeps all the same.
void tape_forget_before(uint64_t offset);
// Replaces the text in memory with lines that another process wrote from `offset` on. The file and
// the mirror have them already. False if memory ran out.
bool tape_adopt(uint64_t offset, gft_bytes lines);

uint64_t tape_end(void);
// The text from an offset that is still in memory. It is valid until the text changes.
gft_bytes tape_from(uint64_t offset);
// The bytes of text that could be freed.
size_t tape_bytes(void);

#endif
