// Files that take the place of another in one step.
#include "platform/files.h"
#include "platform/system.h"

#include <errno.h>
#include <stdatomic.h>

bool os_replacement_begin(os_replacement *file, const char *path, gft_error *error) {
    static atomic_uint serial;
    const gft_entry_kind kind = os_file_status(path).kind;
    file->stream = NULL;
    file->temporary.text[0] = '\0';
    if (kind == GFT_ENTRY_OTHER || kind == GFT_ENTRY_FOLDER) {
        (void)snprintf(file->path.text, sizeof file->path.text, "%s", path);
        file->stream = os_create_file(path, error);
        return file->stream != NULL;
    }
    char name[64];
    (void)snprintf(name, sizeof name, ".graft-%d-%u.tmp", os_process_id(), serial++);
    if (!(os_real_path(&file->path, path) || os_absolute_path(&file->path, path)) ||
        !gft_path_beside(&file->temporary, file->path.text, name)) {
        return gft_fail(error, "the path is too long");
    }
    file->stream = os_create_file(file->temporary.text, error);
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
