// Files and folders. Paths are UTF-8 with forward slashes. Errors give the cause alone.
#ifndef PLATFORM_FILES_H
#define PLATFORM_FILES_H

#include <graft/platform.h>

typedef struct os_status {
    gft_entry_kind kind;
    uint64_t size;
    uint64_t identity; // of the file itself, whatever its name
    uint64_t stamp;    // changes when the file does, unless it is `recent`
    bool recent;       // changed so lately that another change could get the same times
} os_status;

os_status os_file_status(const char *path);
uint64_t os_file_fingerprint(const char *path);
bool os_read_file(const char *path, gft_allocator allocator, gft_file *file, gft_error *error);
bool os_list_folder(const char *path, gft_entry_fn visit, void *context);
bool os_absolute_path(gft_path *out, const char *path);
// With every symbolic link resolved. False if the path does not exist.
bool os_real_path(gft_path *out, const char *path);
// Where a symbolic link points, as an absolute path. False if the path is no link.
bool os_link_target(gft_path *out, const char *path);
bool os_user_folder(gft_path *out);
// Whether every user may put files in it, as in /tmp.
bool os_is_public_folder(const char *path);
bool os_append_file(const char *path, gft_bytes bytes, gft_error *error);
bool os_map_file(const char *path, gft_bytes *bytes, gft_error *error);
void os_unmap_file(gft_bytes bytes);
// Makes the folder and those above it.
bool os_make_folder(const char *path, gft_error *error);
void os_remove_file(const char *path);
// Only an empty one.
bool os_remove_folder(const char *path);
// Renames a file or a folder. A file takes the place of one that has the new name.
bool os_move(const char *from, const char *to, gft_error *error);
void os_make_executable(const char *path);
// Gives the second file the permissions of the first, if that exists.
void os_copy_permissions(const char *from, const char *to);
// Whether another program keeps the file from being read just now, as is possible on Windows.
bool os_file_is_locked(const char *path);
void os_freshen_file(const char *path, uint64_t moment);

// Whether the path leads to the regular file that standard output or standard error goes to, as
// /dev/stdout does after a shell's `>`.
bool os_is_standard_stream(const char *path);
// A regular file, for reading, and its size.
FILE *os_open_file(const char *path, uint64_t *size, gft_error *error);
// For output that is read while it grows. A standard stream is added to, and any other file
// emptied.
FILE *os_create_file(const char *path, gft_error *error);
// Cuts a file that has been flushed to `size` bytes, and goes on writing there. False for a pipe.
bool os_truncate_file(FILE *stream, uint64_t size);
// For output that an earlier process has begun. What lies past `keep` bytes in a regular file is
// cut off, and writing goes on at the end.
FILE *os_continue_file(const char *path, uint64_t keep, gft_error *error);
// Waits until what has been flushed is on the disk.
bool os_sync_file(FILE *stream);

// A file that takes the place of another only when it is whole.
typedef struct os_replacement {
    FILE *stream;
    gft_path path;
    gft_path temporary; // empty for a device, a pipe or a standard stream: those are written to
} os_replacement;

// It also removes the temporary files that killed processes have left in that folder.
bool os_replacement_begin(os_replacement *file, const char *path, gft_error *error);
// Closes the stream. If any write to it failed, or `keep` is false, the old file stays.
bool os_replacement_end(os_replacement *file, bool keep, gft_error *error);
bool os_write_file(const char *path, gft_bytes bytes, gft_error *error);

#endif
