// What is at a path, and folders, on Windows.
#include "platform/files.h"
#include "platform/system.h"
#include "platform/windows/win32.h"

#include <graft/hash.h>

#include <shlobj.h>
#include <stdlib.h>
#include <wchar.h>

enum { TICK_NANOSECONDS = 100, TICKS_PER_SECOND = 10000000 };

typedef struct file_facts {
    gft_entry_kind kind;
    uint64_t size;
    uint64_t identity;
    FILE_BASIC_INFO times;
} file_facts;

static file_facts facts_of(const char *path) {
    file_facts facts = {.kind = GFT_ENTRY_MISSING};
    HANDLE file =
        open_shared(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (file == INVALID_HANDLE_VALUE) {
        return facts;
    }
    BY_HANDLE_FILE_INFORMATION about;
    facts.kind = GFT_ENTRY_OTHER;
    if (GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &about)) {
        const bool folder = about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
        facts.kind = folder ? GFT_ENTRY_FOLDER : GFT_ENTRY_FILE;
        facts.size = (uint64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow;
        facts.identity = identity_of(&about);
        GetFileInformationByHandleEx(file, FileBasicInfo, &facts.times, sizeof facts.times);
    }
    CloseHandle(file);
    return facts;
}

static int64_t ticks_now(void) {
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    return (int64_t)((uint64_t)now.dwHighDateTime << 32 | now.dwLowDateTime);
}

static uint64_t saved_stamp(const file_facts *facts) {
    return gft_hash_add(gft_hash_add(facts->identity, facts->size),
                        (uint64_t)facts->times.LastWriteTime.QuadPart);
}

os_status os_file_status(const char *path) {
    const file_facts facts = facts_of(path);
    if (facts.kind == GFT_ENTRY_MISSING) {
        return (os_status){.kind = GFT_ENTRY_MISSING};
    }
    const int64_t changed = facts.times.ChangeTime.QuadPart ? facts.times.ChangeTime.QuadPart
                                                            : facts.times.LastWriteTime.QuadPart;
    return (os_status){
        .kind = facts.kind,
        .size = facts.size,
        .identity = facts.identity,
        .stamp = gft_hash_add(saved_stamp(&facts), (uint64_t)changed),
        .recent = (ticks_now() - changed) / TICKS_PER_SECOND <= 2, // FAT counts in twos of seconds
    };
}

uint64_t os_file_fingerprint(const char *path) {
    const file_facts facts = facts_of(path);
    return facts.kind == GFT_ENTRY_FILE ? saved_stamp(&facts) | 1 : 0;
}

void os_freshen_file(const char *path, uint64_t moment) {
    const int64_t now = ticks_now();
    const int64_t then = now - (int64_t)((os_now() - moment) / TICK_NANOSECONDS);
    if (facts_of(path).times.LastWriteTime.QuadPart > then) {
        return;
    }
    HANDLE file = open_shared(path, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING, 0);
    if (file != INVALID_HANDLE_VALUE) {
        SetFileTime(file, NULL, NULL, &(FILETIME){(DWORD)now, (DWORD)(now >> 32)});
        CloseHandle(file);
    }
}

typedef struct listing {
    char **names;
    size_t count;
    size_t capacity;
} listing;

static bool add_name(listing *list, const wchar_t *name) {
    if (wcscmp(name, L".") == 0 || wcscmp(name, L"..") == 0) {
        return true;
    }
    if (list->count == list->capacity) {
        char **grown = realloc(list->names, (2 * list->capacity + 16) * sizeof *grown);
        if (!grown) {
            return false;
        }
        list->names = grown;
        list->capacity = 2 * list->capacity + 16;
    }
    list->names[list->count] = narrow(name);
    return list->names[list->count] && ++list->count;
}

static int by_bytes(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool os_list_folder(const char *path, gft_entry_fn visit, void *context) {
    gft_path pattern;
    wide_path wide;
    WIN32_FIND_DATAW entry;
    if (!os_absolute_path(&pattern, path) || !gft_path_join(&pattern, pattern.text, "*") ||
        !widen_path(&wide, pattern.text)) {
        return false;
    }
    HANDLE search =
        FindFirstFileExW(wide.text, FindExInfoBasic, &entry, FindExSearchNameMatch, NULL, 0);
    if (search == INVALID_HANDLE_VALUE) {
        return os_file_status(path).kind == GFT_ENTRY_FOLDER && !path[gft_path_root(path)];
    }
    listing list = {0};
    bool ok = true;
    do {
        ok = add_name(&list, entry.cFileName);
    } while (ok && FindNextFileW(search, &entry));
    FindClose(search);
    if (list.count) {
        qsort(list.names, list.count, sizeof *list.names, by_bytes);
    }
    for (size_t i = 0; i < list.count; i++) {
        if (ok) {
            visit(list.names[i], context);
        }
        free(list.names[i]);
    }
    free(list.names);
    return ok;
}

bool os_absolute_path(gft_path *out, const char *path) {
    wide_path wide;
    return widen_path(&wide, path) && narrow_path(out, wide.text);
}

bool os_real_path(gft_path *out, const char *path) {
    HANDLE file =
        open_shared(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (file == INVALID_HANDLE_VALUE) {
        return false;
    }
    wide_path real;
    const DWORD length = GetFinalPathNameByHandleW(file, real.text, WIDE_PATH_CAPACITY, 0);
    CloseHandle(file);
    // A drive that is mapped to a network share keeps its letter.
    return (length && length < WIDE_PATH_CAPACITY && narrow_path(out, real.text)) ||
           os_absolute_path(out, path);
}

// Windows resolves the whole chain. Other reparse points, as of cloud files, lead to themselves.
bool os_link_target(gft_path *out, const char *path) {
    wide_path wide;
    WIN32_FIND_DATAW entry;
    const DWORD attributes =
        widen_path(&wide, path) ? GetFileAttributesW(wide.text) : INVALID_FILE_ATTRIBUTES;
    if (attributes == INVALID_FILE_ATTRIBUTES || !(attributes & FILE_ATTRIBUTE_REPARSE_POINT)) {
        return false;
    }
    HANDLE search = FindFirstFileW(wide.text, &entry);
    if (search == INVALID_HANDLE_VALUE) {
        return false;
    }
    FindClose(search);
    return IsReparseTagNameSurrogate(entry.dwReserved0) && os_real_path(out, path);
}

bool os_make_folder(const char *path, gft_error *error) {
    gft_path folder;
    if (!os_absolute_path(&folder, path)) {
        return fail_with_code(error, ERROR_INVALID_NAME);
    }
    for (char *end = folder.text + gft_path_root(folder.text) - 1; end;) {
        end = strchr(end + 1, '/');
        if (end) {
            *end = '\0';
        }
        wide_path wide;
        if (os_file_status(folder.text).kind != GFT_ENTRY_FOLDER &&
            !(widen_path(&wide, folder.text) && CreateDirectoryW(wide.text, NULL))) {
            return fail_with_code(error, GetLastError());
        }
        if (end) {
            *end = '/';
        }
    }
    return true;
}

// Each user has a temporary folder of their own.
bool os_is_public_folder(GFT_UNUSED const char *path) {
    return false;
}

bool os_user_folder(gft_path *out) {
    wide_path folder;
    const DWORD length = GetEnvironmentVariableW(L"APPDATA", folder.text, WIDE_PATH_CAPACITY);
    return (length && length < WIDE_PATH_CAPACITY && narrow_path(out, folder.text)) ||
           (SHGetFolderPathW(NULL, CSIDL_APPDATA, NULL, SHGFP_TYPE_CURRENT, folder.text) == S_OK &&
            narrow_path(out, folder.text));
}

bool os_remove_folder(const char *path) {
    wide_path wide;
    return widen_path(&wide, path) && RemoveDirectoryW(wide.text);
}

// Here a file has the permissions of its folder.
void os_copy_permissions(const char *from, const char *to) {
    (void)from;
    (void)to;
}

// Here a program is known by its name.
void os_make_executable(const char *path) {
    (void)path;
}
