// Files that take the place of another in one step.
#include "platform/files.h"
#include "platform/system.h"

#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>

// A temporary file is named PREFIX, its process's id, a hyphen, a number and SUFFIX.
#define PREFIX ".graft-"
#define SUFFIX ".tmp"

static void remove_if_abandoned(const char *name, void *folder) {
    if (strncmp(name, PREFIX, strlen(PREFIX)) != 0 || !gft_path_ends_with(name, SUFFIX)) {
        return;
    }
    char *end = NULL;
    const long long process_id = strtoll(name + strlen(PREFIX), &end, 10);
    gft_path path;
    if (process_id > 0 && process_id <= INT_MAX && *end == '-' &&
        os_process_is_gone((int)process_id) && gft_path_join(&path, folder, name)) {
        os_remove_file(path.text);
    }
}

bool os_replacement_begin(os_replacement *file, const char *path, gft_error *error) {
    static atomic_uint serial;
    const gft_entry_kind kind = os_file_status(path).kind;
    file->stream = NULL;
    file->temporary.text[0] = '\0';
    if (kind == GFT_ENTRY_OTHER || kind == GFT_ENTRY_FOLDER || os_is_standard_stream(path)) {
        (void)snprintf(file->path.text, sizeof file->path.text, "%s", path);
        file->stream = os_create_file(path, error);
        return file->stream != NULL;
    }
    char name[64];
    gft_path folder;
    (void)snprintf(name, sizeof name, PREFIX "%d-%u" SUFFIX, os_process_id(), serial++);
    if (!(os_real_path(&file->path, path) || os_absolute_path(&file->path, path)) ||
        !gft_path_join(&folder, file->path.text, "..") ||
        !gft_path_join(&file->temporary, folder.text, name)) {
        return gft_fail(error, "the path is too long");
    }
    os_list_folder(folder.text, remove_if_abandoned, folder.text);
    file->stream = os_create_file(file->temporary.text, error);
    os_copy_permissions(file->path.text, file->temporary.text);
    return file->stream != NULL;
}

bool os_replacement_end(os_replacement *file, bool keep, gft_error *error) {
    const bool direct = !file->temporary.text[0];
    bool ok = keep;
    if (ok && (fflush(file->stream) != 0 || ferror(file->stream) ||
               (!direct && !os_sync_file(file->stream)))) {
        ok = gft_fail(error, "%s", strerror(errno));
    }
    if (fclose(file->stream) != 0 && ok) {
        ok = gft_fail(error, "%s", strerror(errno));
    }
    ok = ok && (direct || os_move(file->temporary.text, file->path.text, error));
    if (!ok && !direct) {
        os_remove_file(file->temporary.text);
    }
    return ok;
}

bool os_write_file(const char *path, gft_bytes bytes, gft_error *error) {
    os_replacement file;
    if (!os_replacement_begin(&file, path, error)) {
        return false;
    }
    if (bytes.size) {
        (void)fwrite(bytes.data, 1, bytes.size, file.stream); // the stream remembers a failure
    }
    return os_replacement_end(&file, true, error);
}
