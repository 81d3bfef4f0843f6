// Shared libraries, through LoadLibrary.
#include "platform/library.h"

#include "platform/files.h"
#include "platform/windows/pe.h"
#include "platform/windows/win32.h"

#include <stdlib.h>

enum { DEEPEST_NEED = 8 };

// A debugger locks the debug file that a DLL names, which would fail the next build. So the copy
// names a copy of its own, by a name that is short enough to take the old one's place.
static void copy_debug_file(char *named, const char *copy, const char *original) {
    static uint32_t copies_made;
    char name[32];
    gft_path from;
    gft_path to;
    gft_file file;
    const int length = snprintf(name, sizeof name, "%x.pdb", ++copies_made);
    const size_t room = strlen(named);
    const bool found = gft_path_beside(&from, original, named) &&
                       (os_file_status(from.text).kind == GFT_ENTRY_FILE ||
                        gft_path_beside(&from, original, gft_path_name(from.text)));
    memset(named, 0, room);
    if (found && (size_t)length <= room && gft_path_beside(&to, copy, name) &&
        os_read_file(from.text, (gft_allocator){0}, &file, NULL)) {
        memcpy(named, name, (size_t)length);
        (void)os_append_file(to.text, gft_file_bytes(file), NULL); // the module runs without it
        gft_file_free(&file);
    }
}

bool os_library_copy(const char *path, gft_bytes image, const char *original, gft_error *error) {
    char *copy = malloc(image.size);
    if (!copy) {
        return gft_fail(error, "out of memory");
    }
    memcpy(copy, image.data, image.size);
    const size_t debug_path = pe_debug_path_offset(image);
    if (debug_path) {
        copy_debug_file(copy + debug_path, path, original);
    }
    gft_error cause;
    const bool ok = os_append_file(path, (gft_bytes){(const uint8_t *)copy, image.size}, &cause);
    free(copy);
    return ok ||
           gft_fail(error,
                    "its private copy %s cannot be written: %s; set TMP to a folder with room",
                    path, cause.message);
}

static bool path_of_module(gft_path *out, HMODULE module) {
    wide_path path;
    const DWORD length = module ? GetModuleFileNameW(module, path.text, WIDE_PATH_CAPACITY) : 0;
    return length && length < WIDE_PATH_CAPACITY && narrow_path(out, path.text);
}

typedef struct missing_library_search {
    const char *needer; // NULL for the module itself
    int depth;
    gft_error *error;
    bool found;
} missing_library_search;

static void find_missing_library(const char *path, missing_library_search *search);

static void check_need(const char *name, void *context) {
    missing_library_search *search = context;
    wchar_t *wide = search->found ? NULL : widen(name);
    HMODULE loaded = wide ? LoadLibraryW(wide) : NULL;
    wide_path place;
    gft_path path;
    if (loaded) {
        FreeLibrary(loaded);
    } else if (wide && search->depth < DEEPEST_NEED &&
               SearchPathW(NULL, wide, NULL, WIDE_PATH_CAPACITY, place.text, NULL) &&
               narrow_path(&path, place.text)) {
        missing_library_search deeper = {name, search->depth + 1, search->error, false};
        find_missing_library(path.text, &deeper);
        search->found = deeper.found;
    } else if (wide) {
        gft_fail(search->error,
                 "it needs %s%s%s, which cannot be found; put that beside the module, or its "
                 "folder on PATH",
                 search->needer ? search->needer : "", search->needer ? ", and that needs " : "",
                 name);
        search->found = true;
    }
    free(wide);
}

// Windows says only that "the specified module could not be found", as if it meant this one.
static void find_missing_library(const char *path, missing_library_search *search) {
    gft_file file;
    if (os_read_file(path, (gft_allocator){0}, &file, NULL)) {
        os_library_needs(gft_file_bytes(file), check_need, search);
        gft_file_free(&file);
    }
}

static void explain_failure(const char *path, DWORD code, gft_error *error) {
    missing_library_search search = {.error = error};
    if (code == ERROR_MOD_NOT_FOUND) {
        find_missing_library(path, &search);
    }
    if (code == ERROR_PROC_NOT_FOUND) {
        gft_fail(error, "it calls a function that a DLL which it needs does not have; that DLL is "
                        "older than the one it was linked with");
    } else if (!search.found) {
        fail_with_code(error, code);
    }
}

bool os_library_open(os_library *library, const char *path, const char *original,
                     gft_error *error) {
    *library = (os_library){0};
    gft_path folder;
    wide_path home;
    wide_path wide;
    if (!gft_path_join(&folder, original, "..") || !widen_path(&home, folder.text) ||
        !widen_path(&wide, path)) {
        return fail_with_code(error, ERROR_INVALID_NAME);
    }
    DWORD former_mode = 0;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &former_mode); // an error, and no dialog
    SetDllDirectoryW(home.text); // for the DLLs that lie beside the original
    HMODULE module = LoadLibraryW(wide.text);
    if (!module) {
        explain_failure(path, GetLastError(), error);
    }
    SetDllDirectoryW(NULL);
    SetThreadErrorMode(former_mode, NULL);
    if (module) {
        const char *base = (const char *)module;
        const IMAGE_NT_HEADERS64 *headers =
            (const IMAGE_NT_HEADERS64 *)(base + ((const IMAGE_DOS_HEADER *)base)->e_lfanew);
        *library = (os_library){module, (uintptr_t)base,
                                (uintptr_t)base + headers->OptionalHeader.SizeOfImage};
    }
    return module != NULL;
}

gft_function os_library_function(const os_library *library, const char *name) {
    return (gft_function)GetProcAddress(library->handle, name);
}

void os_library_close(os_library *library) {
    if (library->handle) {
        FreeLibrary(library->handle);
    }
    *library = (os_library){0};
}

bool library_at(gft_path *out, uintptr_t address, uintptr_t *begin) {
    HMODULE module = NULL;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                           GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       (const wchar_t *)address, &module);
    *begin = (uintptr_t)module;
    return path_of_module(out, module);
}

bool os_runtime_path(gft_path *out) {
    static const char inside = 0;
    uintptr_t begin = 0;
    return library_at(out, (uintptr_t)&inside, &begin) && os_real_path(out, out->text);
}

// Microsoft's own C++ runtime lies among the system's files, but only where someone has put it.
os_origin os_library_origin(gft_path *out, const char *name) {
    wchar_t *wide = widen(name);
    const bool loaded = wide && path_of_module(out, GetModuleHandleW(wide));
    free(wide);
    wide_path folder;
    gft_path system;
    if (_strnicmp(name, "api-ms-", 7) == 0 || _strnicmp(name, "ext-ms-", 7) == 0) {
        return OS_ORIGIN_SYSTEM;
    }
    if (!loaded || !GetSystemDirectoryW(folder.text, WIDE_PATH_CAPACITY) ||
        !narrow_path(&system, folder.text)) {
        return OS_ORIGIN_UNKNOWN;
    }
    const bool added = _strnicmp(name, "vcruntime", 9) == 0 || _strnicmp(name, "msvcp1", 6) == 0;
    return !added && _strnicmp(out->text, system.text, strlen(system.text)) == 0 ? OS_ORIGIN_SYSTEM
                                                                                 : OS_ORIGIN_EXTRA;
}

// Windows looks beside the program before anywhere else, and that is where a bundle has them.
bool os_library_preload(const char *path, bool as_fallback, gft_error *error) {
    (void)as_fallback;
    return os_file_status(path).kind == GFT_ENTRY_FILE || gft_fail(error, "%s is missing", path);
}
