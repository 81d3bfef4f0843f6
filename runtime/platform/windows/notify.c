// Hints from ReadDirectoryChangesW, one folder a watch. Windows does not say when a writer closes
// its file, so each file that has been written to is tried until nobody has it open for writing.
#include "platform/notify.h"

#include "platform/system.h"
#include "platform/windows/win32.h"

#include <graft/map.h>

#include <stdlib.h>
#include <wchar.h>

// While a file is being tried, a writer cannot open it. So the try waits for a lull.
#define LULL (10 * OS_MILLISECOND)
#define AUDIT_INTERVAL (200 * OS_MILLISECOND)

enum { BUFFER_BYTES = 16 << 10, LONGEST_NAME = MAX_PATH, COMPLETIONS_AT_ONCE = 64 };

typedef struct folder {
    OVERLAPPED request;
    HANDLE handle;
    int number;
    uint64_t identity;
    wchar_t *path;
    DWORD buffer[BUFFER_BYTES / sizeof(DWORD)];
} folder;

typedef struct open_file {
    const folder *home;
    uint64_t due;
    wchar_t name[LONGEST_NAME];
} open_file;

typedef struct folder_slot {
    folder *folder;
} folder_slot;

static HANDLE port;
static GFT_MAP(folder_slot) folders; // by identity
static GFT_MAP(open_file) open_files;
static int last_number;
static uint64_t next_audit;

// Windows takes names in any case.
uint64_t os_notify_name_key(const char *name) {
    wchar_t wide[LONGEST_NAME];
    const int count = MultiByteToWideChar(CP_UTF8, 0, name, -1, wide, LONGEST_NAME);
    CharUpperBuffW(wide, (DWORD)count);
    return gft_hash_bytes(wide, (size_t)count * sizeof *wide);
}

// A watch cannot be widened later, so each is for everything.
static bool start_reading(folder *f) {
    const DWORD changes = FILE_NOTIFY_CHANGE_FILE_NAME | FILE_NOTIFY_CHANGE_DIR_NAME |
                          FILE_NOTIFY_CHANGE_SIZE | FILE_NOTIFY_CHANGE_LAST_WRITE |
                          FILE_NOTIFY_CHANGE_ATTRIBUTES;
    f->request = (OVERLAPPED){0};
    return ReadDirectoryChangesW(f->handle, f->buffer, sizeof f->buffer, FALSE, changes, NULL,
                                 &f->request, NULL);
}

static int start_watch(HANDLE handle, uint64_t identity, wchar_t *path) {
    folder *f = calloc(1, sizeof *f);
    folder_slot *slot = f ? gft_map_put(&folders, identity) : NULL;
    if (slot) {
        f->handle = handle;
        f->number = ++last_number;
        f->identity = identity;
        f->path = path;
        slot->folder = f;
    }
    if (slot && CreateIoCompletionPort(handle, port, 0, 0) && start_reading(f)) {
        return f->number;
    }
    gft_map_remove(&folders, identity);
    CloseHandle(handle);
    free(path);
    free(f);
    return OS_NOTIFY_EXHAUSTED;
}

int os_notify_add(const char *path, bool writes) {
    (void)writes;
    port = port ? port : CreateIoCompletionPort(INVALID_HANDLE_VALUE, NULL, 0, 0);
    wide_path wide;
    BY_HANDLE_FILE_INFORMATION about;
    HANDLE handle = open_shared(path, FILE_LIST_DIRECTORY, OPEN_EXISTING,
                                FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OVERLAPPED);
    if (handle == INVALID_HANDLE_VALUE) {
        return OS_NOTIFY_UNREADABLE;
    }
    if (!GetFileInformationByHandle(handle, &about) ||
        !(about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) || !widen_path(&wide, path)) {
        CloseHandle(handle);
        return OS_NOTIFY_UNREADABLE;
    }
    wchar_t *copy = _wcsdup(wide.text);
    const folder_slot *known = gft_map_get(&folders, identity_of(&about));
    if (!known && copy && port) {
        return start_watch(handle, identity_of(&about), copy);
    }
    CloseHandle(handle);
    if (!known || !copy) {
        free(copy);
        return OS_NOTIFY_EXHAUSTED;
    }
    free(known->folder->path); // it may have been moved
    known->folder->path = copy;
    return known->folder->number;
}

static bool tell(os_hint_fn visit, const folder *home, const wchar_t *name, os_hint_kind kind) {
    char text[LONGEST_NAME * 3];
    return WideCharToMultiByte(CP_UTF8, 0, name, -1, text, sizeof text, NULL, NULL) &&
           visit(&(os_hint){.kind = kind, .folder = home->number, .name = text});
}

static HANDLE open_unless_written(const folder *home, const wchar_t *name) {
    wide_path path;
    const bool plain = home->path[0] != L'\\';
    const bool has_slash = home->path[wcslen(home->path) - 1] == L'\\';
    const int length =
        swprintf(path.text, WIDE_PATH_CAPACITY, L"%ls%ls%ls%ls", plain ? L"\\\\?\\" : L"",
                 home->path, has_slash ? L"" : L"\\", name);
    SetLastError(ERROR_FILENAME_EXCED_RANGE);
    return length < 0 ? INVALID_HANDLE_VALUE
                      : CreateFileW(path.text, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE,
                                    NULL, OPEN_EXISTING, 0, NULL);
}

static void try_open_files(os_hint_fn visit, uint64_t now) {
    for (uint32_t slot = 0; open_files.count && slot < open_files.capacity; slot++) {
        while (gft_map_used(&open_files, slot) && open_files.items[slot].due <= now) {
            open_file *file = &open_files.items[slot];
            HANDLE handle = open_unless_written(file->home, file->name);
            if (handle == INVALID_HANDLE_VALUE && GetLastError() == ERROR_SHARING_VIOLATION) {
                file->due = now + LULL;
                break;
            }
            if (handle != INVALID_HANDLE_VALUE) {
                CloseHandle(handle);
            }
            const open_file closed = *file;
            gft_map_remove(&open_files, open_files.keys[slot]);
            tell(visit, closed.home, closed.name, OS_HINT_FINISHED);
        }
    }
}

// Only a file that somebody follows is tried; other programs' files are left in peace.
static void take_change(os_hint_fn visit, const folder *home,
                        const FILE_NOTIFY_INFORMATION *change) {
    open_file file = {home, os_now() + LULL, {0}};
    const size_t length = min(change->FileNameLength / sizeof(wchar_t), LONGEST_NAME - 1);
    wmemcpy(file.name, change->FileName, length);
    const os_hint_kind kind = change->Action == FILE_ACTION_ADDED              ? OS_HINT_CREATED
                              : change->Action == FILE_ACTION_MODIFIED         ? OS_HINT_WRITING
                              : change->Action == FILE_ACTION_RENAMED_NEW_NAME ? OS_HINT_FINISHED
                                                                               : OS_HINT_TOUCHED;
    if (tell(visit, home, file.name, kind) && kind != OS_HINT_FINISHED) {
        const uint64_t name = gft_hash_bytes(file.name, length * sizeof(wchar_t));
        open_file *slot = gft_map_put(&open_files, gft_hash_add(name, (uint64_t)home->number));
        if (slot) {
            *slot = file;
        }
    }
}

static void end_watch(folder *f) {
    for (uint32_t slot = 0; slot < open_files.capacity; slot++) {
        while (gft_map_used(&open_files, slot) && open_files.items[slot].home == f) {
            gft_map_remove(&open_files, open_files.keys[slot]);
        }
    }
    gft_map_remove(&folders, f->identity);
    CloseHandle(f->handle);
    free(f->path);
    free(f);
}

// No bytes mean that the system's buffer overflowed, and a failure that the folder is gone.
static void take_changes(os_hint_fn visit, folder *f) {
    DWORD size = 0;
    const bool ok = GetOverlappedResult(f->handle, &f->request, &size, FALSE) ||
                    GetLastError() == ERROR_NOTIFY_ENUM_DIR;
    for (DWORD at = 0, step = size; step; at += step) {
        const FILE_NOTIFY_INFORMATION *change =
            (const FILE_NOTIFY_INFORMATION *)((const char *)f->buffer + at);
        take_change(visit, f, change);
        step = change->NextEntryOffset;
    }
    const bool goes_on = ok && start_reading(f);
    if (!goes_on) {
        end_watch(f);
    }
    if (!goes_on || size == 0) {
        visit(&(os_hint){.kind = OS_HINT_OVERFLOW, .name = ""});
    }
}

// Where a deleted folder lasts for as long as it is open, its watch would keep the name taken.
static void cancel_deleted_folders(void) {
    for (uint32_t slot = 0; slot < folders.capacity; slot++) {
        FILE_STANDARD_INFO about;
        folder *f = gft_map_used(&folders, slot) ? folders.items[slot].folder : NULL;
        if (f && GetFileInformationByHandleEx(f->handle, FileStandardInfo, &about, sizeof about) &&
            about.DeletePending) {
            CancelIoEx(f->handle, &f->request);
        }
    }
}

void os_notify_read(os_hint_fn visit) {
    if (!port) {
        return;
    }
    OVERLAPPED_ENTRY done[COMPLETIONS_AT_ONCE];
    ULONG count = 0;
    while (GetQueuedCompletionStatusEx(port, done, COMPLETIONS_AT_ONCE, &count, 0, FALSE)) {
        for (ULONG i = 0; i < count; i++) {
            take_changes(visit, (folder *)done[i].lpOverlapped);
        }
    }
    const uint64_t now = os_now();
    try_open_files(visit, now);
    if (now >= next_audit) {
        next_audit = now + AUDIT_INTERVAL;
        cancel_deleted_folders();
    }
}

// The system writes to a folder's buffer until its request has come back.
void os_notify_close(void) {
    for (uint32_t slot = 0; slot < folders.capacity; slot++) {
        if (gft_map_used(&folders, slot)) {
            CancelIoEx(folders.items[slot].folder->handle, NULL);
        }
    }
    OVERLAPPED_ENTRY done;
    ULONG count = 0;
    while (folders.count && GetQueuedCompletionStatusEx(port, &done, 1, &count, INFINITE, FALSE)) {
        end_watch((folder *)done.lpOverlapped);
    }
    gft_map_free(&folders);
    gft_map_free(&open_files);
    if (port) {
        CloseHandle(port);
        port = NULL;
    }
}
