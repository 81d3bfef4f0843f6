// What the tests need of the system they run on. posix/ and windows/ each implement it.
// The build defines DOT_LIBRARY and DOT_PROGRAM, such as ".dll" and ".exe", and TEST_ON_WINDOWS.
#ifndef TEST_MACHINE_H
#define TEST_MACHINE_H

#include "support/check.h"

#include <graft/path.h>

// A new folder among the temporary files, with a space in its name. From then on, the runs' private
// folders go to machine_memory_folder if there is one.
void machine_make_sandbox(gft_path *out);
// A folder in memory that has room and from which libraries can be loaded, or NULL.
const char *machine_memory_folder(void);
// As fopen and mkdir, for any UTF-8 path.
FILE *machine_open(const char *path, const char *mode);
void machine_make_folder(const char *path);
// A file takes the place of one that has the new name.
bool machine_move(const char *from, const char *to);
// A file, or a folder with all in it.
bool machine_remove(const char *path);
// A symbolic link. False where the user may make none, as on Windows.
bool machine_link(const char *target, const char *path);
// The name under which a library that shares no file can write one that we read meanwhile.
// There is one at a time; close it after its writer has.
const char *machine_open_funnel(const char *path);
void machine_close_funnel(void);
// Seconds since 1970.
void machine_set_file_time(const char *path, int64_t time);
// For this process and those that it starts. NULL removes it.
void machine_set_variable(const char *name, const char *value);
bool machine_page_is_resident(void *page);
// Makes the system give this process no more memory, or undoes that. False where it cannot.
bool machine_refuse_memory(bool refuse);
void machine_nap(int milliseconds);

// A child with no input, whose output goes to two files. These take and give its id.
int machine_start(const char *const *arguments, const char *folder, const char *out_path,
                  const char *err_path);
bool machine_has_ended(int child);
// A copy of this process, in which it gives 0; or -1 where there is no such thing.
int machine_fork(void);
// Its exit status, or 128 plus the signal that ended it.
int machine_wait(int child);
// As Ctrl-C does, and as the system does when it wants the process gone.
void machine_interrupt(int child);
void machine_terminate(int child);
void machine_kill(int child);
// Kills a process that one of the children has started.
void machine_kill_stranger(int id);
// Waits until such a process has ended.
void machine_await_stranger(int id);

// These change a library's image: into one for another processor, and into one whose linker has
// sized the file and has yet to write a part of it. False past the last such part.
void machine_make_foreign(uint8_t *image);
bool machine_unwrite(uint8_t *image, int part);

#endif
