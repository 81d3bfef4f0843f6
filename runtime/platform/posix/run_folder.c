// Run folders on POSIX. A run holds a lock on its folder, which the system drops however the
// process ends; so a folder that can be locked has been abandoned.
#include "platform/run_folder.h"

#include "platform/files.h"
#include "platform/library.h"
#include "platform/tooling.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX "graft-run-"

typedef struct run_search {
    os_run_fn visit;
    void *context;
} run_search;

static gft_path own_path;
static int own_descriptor = -1;
static pid_t own_process; // that has made the folder

static const char *temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && folder[0] ? folder : "/tmp";
}

static int open_folder(const char *path) {
    return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static void remove_entry(const char *name, void *context) {
    unlinkat(*(const int *)context, name, 0);
}

// A profiler reads the libraries when the run has ended. The next run removes them.
static void remove_unless_library(const char *name, void *context) {
    if (!gft_path_ends_with(name, OS_LIBRARY_SUFFIX)) {
        remove_entry(name, context);
    }
}

static void remove_folder(const char *path, int descriptor) {
    os_list_folder(path, remove_entry, &descriptor);
    rmdir(path);
}

static void inspect(const char *name, void *context) {
    const run_search *search = context;
    gft_path path;
    if (strncmp(name, PREFIX, strlen(PREFIX)) != 0 ||
        !gft_path_join(&path, temporary_folder(), name)) {
        return;
    }
    const int descriptor = open_folder(path.text);
    if (descriptor < 0) {
        return;
    }
    struct stat status;
    const int process_id = (int)strtol(name + strlen(PREFIX), NULL, 10);
    if (process_id > 0 && fstat(descriptor, &status) == 0 && status.st_uid == geteuid()) {
        if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) {
            remove_folder(path.text, descriptor);
        } else if (search->visit && process_id != getpid()) {
            search->visit(path.text, process_id, search->context);
        }
    }
    close(descriptor);
}

void os_each_run(os_run_fn visit, void *context) {
    run_search search = {visit, context};
    os_list_folder(temporary_folder(), inspect, &search);
}

static bool is_in_place(void) {
    struct stat held, named;
    return fstat(own_descriptor, &held) == 0 && lstat(own_path.text, &named) == 0 &&
           held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

// Another run may take a new folder for abandoned in the moment before it is locked.
static bool lock_folder(void) {
    own_descriptor = open_folder(own_path.text);
    if (own_descriptor < 0) {
        return false;
    }
    (void)flock(own_descriptor, LOCK_EX); // where locks fail, nothing is swept either
    if (!is_in_place()) {
        close(own_descriptor);
        own_descriptor = -1;
    }
    return own_descriptor >= 0;
}

bool os_run_folder_open(gft_path *out, gft_error *error) {
    os_each_run(NULL, NULL);
    char name[64];
    (void)snprintf(name, sizeof name, PREFIX "%d-XXXXXX", (int)getpid());
    for (int attempt = 0; attempt < 8; attempt++) {
        if (!os_absolute_path(&own_path, temporary_folder()) ||
            !gft_path_join(&own_path, own_path.text, name) || !mkdtemp(own_path.text)) {
            break;
        }
        if (lock_folder()) {
            *out = own_path;
            own_process = getpid();
            return true;
        }
    }
    return gft_fail(error,
                    "cannot make a private folder in %s: %s; set TMPDIR to a writable folder",
                    temporary_folder(), strerror(errno));
}

// Only a folder that nobody holds gets locked, so a killed supervisor's is free at once.
void os_run_folder_adopt(const gft_path *path) {
    own_path = *path;
    if (own_process == getpid() && is_in_place()) {
        return;
    }
    if (own_descriptor >= 0) {
        close(own_descriptor);
    }
    own_descriptor = open_folder(own_path.text);
    (void)flock(own_descriptor, LOCK_EX | LOCK_NB);
}

void os_run_folder_renew(gft_path *path) {
    if (is_in_place()) {
        return;
    }
    if (own_descriptor >= 0) {
        close(own_descriptor);
        own_descriptor = -1;
    }
    own_path = *path;
    os_make_folder(temporary_folder(), NULL);
    if (mkdir(own_path.text, 0700) != 0 || !lock_folder()) {
        os_run_folder_open(path, NULL);
    }
}

void os_run_folder_close(void) {
    if (own_descriptor >= 0) {
        if (os_is_profiled()) {
            os_list_folder(own_path.text, remove_unless_library, &own_descriptor);
        } else {
            remove_folder(own_path.text, own_descriptor);
        }
        close(own_descriptor);
        own_descriptor = -1;
    }
}
