// The system's hints that something in a folder has changed.
#ifndef PLATFORM_NOTIFY_H
#define PLATFORM_NOTIFY_H

#include <graft/base.h>

typedef enum os_hint_kind {
    OS_HINT_TOUCHED, // removed, or changed in something other than its content
    OS_HINT_CREATED,
    OS_HINT_WRITING,
    OS_HINT_FINISHED, // closed after writing, or renamed into place
    OS_HINT_OVERFLOW, // hints were lost
} os_hint_kind;

typedef struct os_hint {
    os_hint_kind kind;
    int folder; // as os_notify_add gave it
    const char *name;
    bool is_folder;
} os_hint;

enum {
    OS_NOTIFY_UNREADABLE = -1, // no such folder, or no access to it
    OS_NOTIFY_EXHAUSTED = -2,  // the system gives no more watches
};

// Watches the names in a folder and, with `writes`, the content of its files too. Returns a number
// that is the same for every path to that folder, or one of the two failures. Add the folders above
// it first. On Windows a folder with `writes` is a root: its one watch serves all folders below it.
int os_notify_add(const char *path, bool writes);
// Visits the hints that have come. It does not wait.
// `visit` returns whether the hint is about a file that it follows.
typedef bool (*os_hint_fn)(const os_hint *hint);
void os_notify_read(os_hint_fn visit);
// A hash that is equal for the names that the system takes for the same.
uint64_t os_notify_name_key(const char *name);
// Ends every watch.
void os_notify_close(void);

#endif
