// The Windows API, and conversions for it: our text is UTF-8 with forward slashes, and its is wide.
#ifndef PLATFORM_WINDOWS_WIN32_H
#define PLATFORM_WINDOWS_WIN32_H

#include <graft/path.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

enum { WIDE_PATH_CAPACITY = sizeof(gft_path) + 8 };

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

typedef struct wide_path {
    wchar_t text[WIDE_PATH_CAPACITY];
} wide_path;

// The absolute path, in the form that has no limit of MAX_PATH if it needs that. Where this fails,
// it sets the last error.
bool widen_path(wide_path *out, const char *path);
bool narrow_path(gft_path *out, const wchar_t *path);

// Other text, for free(). NULL if memory has run out.
wchar_t *widen(const char *text);
char *narrow(const wchar_t *text);

// Gives the cause that this code from GetLastError stands for, and returns false.
bool fail_with_code(gft_error *error, DWORD code);

// Opens a file or a folder and keeps nobody else from it. It does not wait for one that is in use.
HANDLE open_shared(const char *path, DWORD access, DWORD disposition, DWORD flags);
// A number that is the same for every handle to one file.
uint64_t identity_of(const BY_HANDLE_FILE_INFORMATION *file);

bool temporary_folder(gft_path *out);
// The loaded library or program that holds the address, and where it begins.
bool library_at(gft_path *out, uintptr_t address, uintptr_t *begin);

#endif
