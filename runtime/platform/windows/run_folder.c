// Run folders on Windows. A run keeps a file open beside its folder, so a folder whose file can be
// deleted has been abandoned. Loaded DLLs cannot be deleted, and so go with the next run.
#include "platform/run_folder.h"

#include "platform/files.h"
#include "platform/system.h"
#include "platform/windows/win32.h"

#include <inttypes.h>
#include <stdlib.h>

#define PREFIX "graft-run-"

typedef struct run_search {
    gft_path temporary;
    os_run_fn visit;
    void *context;
} run_search;

static gft_path own_path;
static HANDLE own_lock;

static bool lock_path(wide_path *out, const char *folder) {
    char path[sizeof(gft_path) + 8];
    (void)snprintf(path, sizeof path, "%s.lock", folder);
    return widen_path(out, path);
}

static void remove_entry(const char *name, void *context) {
    gft_path path;
    if (gft_path_join(&path, context, name)) {
        os_remove_file(path.text);
    }
}

static void remove_folder(gft_path *path) {
    gft_path target;
    if (!os_link_target(&target, path->text)) {
        os_list_folder(path->text, remove_entry, path->text);
        os_remove_folder(path->text);
    }
}

static void inspect(const char *name, void *context) {
    const run_search *search = context;
    gft_path path;
    wide_path lock;
    if (strncmp(name, PREFIX, strlen(PREFIX)) != 0 || strchr(name, '.') ||
        !gft_path_join(&path, search->temporary.text, name) || !lock_path(&lock, path.text)) {
        return;
    }
    const int process_id = (int)strtol(name + strlen(PREFIX), NULL, 10);
    if (process_id <= 0) {
        return;
    }
    if (DeleteFileW(lock.text) || GetLastError() == ERROR_FILE_NOT_FOUND) {
        remove_folder(&path);
    } else if (search->visit && process_id != os_process_id()) {
        search->visit(path.text, process_id, search->context);
    }
}

void os_each_run(os_run_fn visit, void *context) {
    run_search search = {.visit = visit, .context = context};
    if (temporary_folder(&search.temporary)) {
        os_list_folder(search.temporary.text, inspect, &search);
    }
}

bool os_run_folder_open(gft_path *out, gft_error *error) {
    os_each_run(NULL, NULL);
    char name[64];
    gft_path temporary = {"the temporary folder"};
    wide_path lock;
    gft_error cause = {"it has no drive letter"};
    (void)snprintf(name, sizeof name, PREFIX "%d-%" PRIx64, os_process_id(), os_now());
    if (temporary_folder(&temporary) && gft_path_join(&own_path, temporary.text, name) &&
        lock_path(&lock, own_path.text)) {
        HANDLE file = CreateFileW(lock.text, GENERIC_WRITE, 0, NULL, CREATE_NEW,
                                  FILE_FLAG_DELETE_ON_CLOSE, NULL);
        own_lock = file == INVALID_HANDLE_VALUE ? NULL : file;
        *out = own_path;
        if (own_lock ? os_make_folder(own_path.text, &cause)
                     : fail_with_code(&cause, GetLastError())) {
            return true;
        }
    }
    return gft_fail(error, "cannot make a private folder in %s: %s; set TMP to a writable folder",
                    temporary.text, cause.message);
}

// The lock stays with the process that has made the folder.
void os_run_folder_adopt(const gft_path *path) {
    own_path = *path;
}

// The lock cannot be deleted, so the name is still this run's.
void os_run_folder_renew(gft_path *path) {
    os_make_folder(path->text, NULL);
}

void os_run_folder_close(void) {
    if (own_lock) {
        remove_folder(&own_path);
        CloseHandle(own_lock);
        own_lock = NULL;
    }
}
