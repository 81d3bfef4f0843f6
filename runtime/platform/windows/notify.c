// Hints from ReadDirectoryChangesW.
//
// Windows refuses to rename a folder while a handle is open anywhere below it. So each outermost
// folder whose files matter is watched recursively, and nothing below it is held open.
//
// Windows does not say when a writer closes its file, so each file that has been written to is
// tried until nobody has it open for writing.
#include "platform/notify.h"

#include "platform/files.h"
#include "platform/system.h"
#include "platform/windows/win32.h"

#include <graft/map.h>

#include <stdlib.h>
#include <wchar.h>

// While a file is being tried, a writer cannot open it. So the try waits for a lull.
#define LULL (10 * OS_MILLISECOND)
#define READ_INTERVAL OS_MILLISECOND // a run with `--frames` may have a hundred frames in that time
#define AUDIT_INTERVAL (200 * OS_MILLISECOND)

// The buffer is the largest that works on a network drive.
enum { BUFFER_BYTES = 64 << 10, COMPLETIONS_AT_ONCE = 64 };

typedef struct watch {
    OVERLAPPED request;
    HANDLE handle;
    uint64_t identity;
    bool recursive;
    bool retired;  // it ends when its request comes back
    gft_path path; // with no links in it
    DWORD buffer[BUFFER_BYTES / sizeof(DWORD)];
} watch;

typedef struct watch_slot {
    watch *watch;
} watch_slot;

typedef struct open_file {
    int folder;
    uint64_t due;
    char *path;
} open_file;

// The maps are by the os_notify_name_key of a path with no links in it.
static HANDLE port;
static GFT_MAP(watch_slot) watches; // those that are not retired
static GFT_MAP(int) numbers;        // of the folders that have been added
static GFT_MAP(open_file) open_files;
static uint32_t watch_count; // the retired ones included
static uint64_t next_audit, next_read;

// Windows takes names in any case.
uint64_t os_notify_name_key(const char *name) {
    wide_path wide;
    const int count = MultiByteToWideChar(CP_UTF8, 0, name, -1, wide.text, WIDE_PATH_CAPACITY);
    CharUpperBuffW(wide.text, (DWORD)count);
    return gft_hash_bytes(wide.text, (size_t)count * sizeof *wide.text);
}

static watch *watch_at(const char *path) {
    const watch_slot *slot = gft_map_get(&watches, os_notify_name_key(path));
    return slot ? slot->watch : NULL;
}

static bool is_below_root(const char *path) {
    gft_path above;
    for (; path[gft_path_root(path)] && gft_path_join(&above, path, ".."); path = above.text) {
        const watch *w = watch_at(above.text);
        if (w && w->recursive) {
            return true;
        }
    }
    return false;
}

// A watch cannot be widened later, so each is for every kind of change.
static bool start_reading(watch *w) {
    const DWORD changes = FILE_NOTIFY_CHANGE_FILE_NAME | FILE_NOTIFY_CHANGE_DIR_NAME |
                          FILE_NOTIFY_CHANGE_SIZE | FILE_NOTIFY_CHANGE_LAST_WRITE |
                          FILE_NOTIFY_CHANGE_ATTRIBUTES;
    w->request = (OVERLAPPED){0};
    return ReadDirectoryChangesW(w->handle, w->buffer, sizeof w->buffer, w->recursive, changes,
                                 NULL, &w->request, NULL);
}

static void retire(watch *w) {
    if (!w->retired) {
        w->retired = true;
        gft_map_remove(&watches, os_notify_name_key(w->path.text));
        CancelIoEx(w->handle, &w->request);
    }
}

static void retire_each(bool (*is_unwanted)(const watch *w)) {
    for (uint32_t slot = 0; slot < watches.capacity; slot++) {
        while (gft_map_used(&watches, slot) && is_unwanted(watches.items[slot].watch)) {
            retire(watches.items[slot].watch);
        }
    }
}

static bool is_covered(const watch *w) {
    return is_below_root(w->path.text);
}

// It takes over the handle.
static bool start_watch(HANDLE handle, uint64_t identity, const gft_path *path, bool recursive) {
    port = port ? port : CreateIoCompletionPort(INVALID_HANDLE_VALUE, NULL, 0, 0);
    const uint64_t key = os_notify_name_key(path->text);
    watch *w = port ? calloc(1, sizeof *w) : NULL;
    watch_slot *slot = w ? gft_map_put(&watches, key) : NULL;
    if (slot) {
        w->handle = handle;
        w->identity = identity;
        w->recursive = recursive;
        w->path = *path;
        slot->watch = w;
    }
    if (!slot || !CreateIoCompletionPort(handle, port, 0, 0) || !start_reading(w)) {
        gft_map_remove(&watches, key);
        CloseHandle(handle);
        free(w);
        return false;
    }
    watch_count++;
    if (recursive) {
        retire_each(is_covered);
    }
    return true;
}

// Makes sure that some watch sees into the folder. It takes over the handle.
static bool cover(HANDLE handle, uint64_t identity, const gft_path *path, bool writes) {
    watch *own = watch_at(path->text);
    const bool was_recursive = own && own->recursive;
    if (is_below_root(path->text) ||
        (own && own->identity == identity && (was_recursive || !writes))) {
        CloseHandle(handle);
        return true;
    }
    if (own) {
        retire(own);
    }
    return start_watch(handle, identity, path, writes || was_recursive);
}

// A folder below a root is opened too, for a moment: Wine's recursive watch sees into an older
// folder only once that has happened.
int os_notify_add(const char *path, bool writes) {
    gft_path real;
    BY_HANDLE_FILE_INFORMATION about;
    HANDLE handle = open_shared(path, FILE_LIST_DIRECTORY, OPEN_EXISTING,
                                FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OVERLAPPED);
    if (handle == INVALID_HANDLE_VALUE) {
        return OS_NOTIFY_UNREADABLE;
    }
    if (!GetFileInformationByHandle(handle, &about) ||
        !(about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) || !os_real_path(&real, path)) {
        CloseHandle(handle);
        return OS_NOTIFY_UNREADABLE;
    }
    int *number = cover(handle, identity_of(&about), &real, writes)
                      ? gft_map_put(&numbers, os_notify_name_key(real.text))
                      : NULL;
    if (number && !*number) {
        *number = (int)numbers.count;
    }
    return number ? *number : OS_NOTIFY_EXHAUSTED;
}

static bool tell(os_hint_fn visit, int folder, const char *path, os_hint_kind kind) {
    return visit(&(os_hint){.kind = kind, .folder = folder, .name = gft_path_name(path)});
}

static bool is_being_written(const char *path) {
    wide_path wide;
    HANDLE file = widen_path(&wide, path)
                      ? CreateFileW(wide.text, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE,
                                    NULL, OPEN_EXISTING, 0, NULL)
                      : INVALID_HANDLE_VALUE;
    if (file == INVALID_HANDLE_VALUE) {
        return GetLastError() == ERROR_SHARING_VIOLATION;
    }
    CloseHandle(file);
    return false;
}

static void try_open_files(os_hint_fn visit, uint64_t now) {
    for (uint32_t slot = 0; open_files.count && slot < open_files.capacity; slot++) {
        while (gft_map_used(&open_files, slot) && open_files.items[slot].due <= now) {
            const open_file file = open_files.items[slot];
            if (is_being_written(file.path)) {
                open_files.items[slot].due = now + LULL;
                break;
            }
            gft_map_remove(&open_files, open_files.keys[slot]);
            tell(visit, file.folder, file.path, OS_HINT_FINISHED);
            free(file.path);
        }
    }
}

static void try_later(int folder, const char *path) {
    char *copy = _strdup(path);
    open_file *file = copy ? gft_map_put(&open_files, os_notify_name_key(path)) : NULL;
    free(file ? file->path : copy);
    if (file) {
        *file = (open_file){folder, os_now() + LULL, copy};
    }
}

static bool path_of_change(gft_path *out, const watch *w, const FILE_NOTIFY_INFORMATION *change) {
    gft_path below;
    const int size = WideCharToMultiByte(CP_UTF8, 0, change->FileName,
                                         (int)(change->FileNameLength / sizeof(wchar_t)),
                                         below.text, sizeof below.text - 1, NULL, NULL);
    below.text[size] = '\0';
    return size > 0 && gft_path_join(out, w->path.text, below.text);
}

// Only a file that somebody follows is tried; other programs' files are left in peace.
static void take_change(os_hint_fn visit, const watch *w, const FILE_NOTIFY_INFORMATION *change) {
    gft_path path, above;
    const int *number = path_of_change(&path, w, change) && gft_path_join(&above, path.text, "..")
                            ? gft_map_get(&numbers, os_notify_name_key(above.text))
                            : NULL;
    if (!number) {
        return;
    }
    // Wine goes on reporting the changes in a renamed folder under its old name.
    if (os_file_status(above.text).kind != GFT_ENTRY_FOLDER) {
        visit(&(os_hint){.kind = OS_HINT_OVERFLOW, .name = ""});
    }
    const int folder = *number;
    const os_hint_kind kind = change->Action == FILE_ACTION_ADDED              ? OS_HINT_CREATED
                              : change->Action == FILE_ACTION_MODIFIED         ? OS_HINT_WRITING
                              : change->Action == FILE_ACTION_RENAMED_NEW_NAME ? OS_HINT_FINISHED
                                                                               : OS_HINT_TOUCHED;
    // A folder counts as modified whenever something in it is, which has its own hint.
    const bool is_echo = kind == OS_HINT_WRITING &&
                         gft_map_get(&numbers, os_notify_name_key(path.text)) &&
                         os_file_status(path.text).kind == GFT_ENTRY_FOLDER;
    if (!is_echo && tell(visit, folder, path.text, kind) && kind != OS_HINT_FINISHED) {
        try_later(folder, path.text);
    }
}

// Its request has come back.
static void end_watch(watch *w) {
    retire(w);
    CloseHandle(w->handle);
    free(w);
    watch_count--;
}

// No bytes mean that the system's buffer overflowed, and a failure that the folder is gone.
static void take_changes(os_hint_fn visit, watch *w) {
    DWORD size = 0;
    const bool ok = GetOverlappedResult(w->handle, &w->request, &size, FALSE) ||
                    GetLastError() == ERROR_NOTIFY_ENUM_DIR;
    for (DWORD at = 0, step = size; step; at += step) {
        const FILE_NOTIFY_INFORMATION *change =
            (const FILE_NOTIFY_INFORMATION *)((const char *)w->buffer + at);
        take_change(visit, w, change);
        step = change->NextEntryOffset;
    }
    const bool goes_on = ok && !w->retired && start_reading(w);
    if (!goes_on) {
        end_watch(w);
    }
    if (!goes_on || size == 0) {
        visit(&(os_hint){.kind = OS_HINT_OVERFLOW, .name = ""});
    }
}

// Where a deleted folder lasts for as long as it is open, its watch would keep the name taken.
static bool is_deleted(const watch *w) {
    FILE_STANDARD_INFO about;
    return GetFileInformationByHandleEx(w->handle, FileStandardInfo, &about, sizeof about) &&
           about.DeletePending;
}

void os_notify_read(os_hint_fn visit) {
    if (!port || os_now() < next_read) {
        return;
    }
    next_read = os_now() + READ_INTERVAL;
    OVERLAPPED_ENTRY done[COMPLETIONS_AT_ONCE];
    ULONG count = 0;
    while (GetQueuedCompletionStatusEx(port, done, COMPLETIONS_AT_ONCE, &count, 0, FALSE)) {
        for (ULONG i = 0; i < count; i++) {
            take_changes(visit, (watch *)done[i].lpOverlapped);
        }
    }
    const uint64_t now = os_now();
    try_open_files(visit, now);
    if (now >= next_audit) {
        next_audit = now + AUDIT_INTERVAL;
        retire_each(is_deleted);
    }
}

// The system writes to a watch's buffer until its request has come back.
void os_notify_close(void) {
    for (uint32_t slot = 0; slot < watches.capacity; slot++) {
        while (gft_map_used(&watches, slot)) {
            retire(watches.items[slot].watch);
        }
    }
    OVERLAPPED_ENTRY done;
    ULONG count = 0;
    while (watch_count && GetQueuedCompletionStatusEx(port, &done, 1, &count, INFINITE, FALSE)) {
        end_watch((watch *)done.lpOverlapped);
    }
    for (uint32_t slot = 0; slot < open_files.capacity; slot++) {
        if (gft_map_used(&open_files, slot)) {
            free(open_files.items[slot].path);
        }
    }
    gft_map_free(&watches);
    gft_map_free(&numbers);
    gft_map_free(&open_files);
    if (port) {
        CloseHandle(port);
        port = NULL;
    }
}
