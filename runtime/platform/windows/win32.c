// Converts text, paths and errors between Windows and us.
#include "platform/windows/win32.h"

#include <graft/hash.h>

#include <stdlib.h>
#include <wchar.h>

// A folder's path must leave room for a file name of the old 8.3 kind.
enum { LONGEST_PLAIN_PATH = MAX_PATH - 13, PREFIX_LENGTH = 4 };

static const wchar_t long_prefix[] = L"\\\\?\\";

bool widen_path(wide_path *out, const char *path) {
    wide_path given;
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path[0] ? path : ".", -1, given.text,
                             WIDE_PATH_CAPACITY)) {
        SetLastError(ERROR_INVALID_NAME);
        return false;
    }
    const DWORD room = WIDE_PATH_CAPACITY - PREFIX_LENGTH;
    const DWORD length = GetFullPathNameW(given.text, room, out->text, NULL);
    if (length == 0 || length >= room) {
        SetLastError(length ? ERROR_FILENAME_EXCED_RANGE : ERROR_INVALID_NAME);
        return false;
    }
    if (length > LONGEST_PLAIN_PATH && out->text[1] == L':') {
        wmemmove(out->text + PREFIX_LENGTH, out->text, length + 1);
        wmemcpy(out->text, long_prefix, PREFIX_LENGTH);
    }
    return true;
}

// A gft_path cannot name a network share, so this refuses one rather than name another place.
bool narrow_path(gft_path *out, const wchar_t *path) {
    path += wcsncmp(path, long_prefix, PREFIX_LENGTH) == 0 ? PREFIX_LENGTH : 0;
    gft_path text;
    if (!path[0] || path[1] != L':' ||
        !WideCharToMultiByte(CP_UTF8, 0, path, -1, text.text, sizeof text.text, NULL, NULL)) {
        return false;
    }
    text.text[0] = (char)(text.text[0] & ~32); // one spelling of the drive, the capital
    return gft_path_join(out, "", text.text);
}

wchar_t *widen(const char *text) {
    const int count = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = calloc((size_t)count + 1, sizeof *wide);
    if (wide) {
        MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    }
    return wide;
}

char *narrow(const wchar_t *text) {
    const int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *bytes = calloc((size_t)size + 1, 1);
    if (bytes) {
        WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, size, NULL, NULL);
    }
    return bytes;
}

// The common causes read the same on every system, and in every language.
static const char *portable_message(DWORD code) {
    switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_DELETE_PENDING:
        return "No such file or directory";
    case ERROR_ACCESS_DENIED:
        return "Permission denied";
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
        return "another program keeps it to itself";
    case ERROR_INVALID_NAME:
        return "Windows allows no such name";
    case ERROR_FILENAME_EXCED_RANGE:
        return "the path is too long";
    default:
        return NULL;
    }
}

bool fail_with_code(gft_error *error, DWORD code) {
    if (portable_message(code)) {
        return gft_fail(error, "%s", portable_message(code));
    }
    wchar_t message[512];
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL,
                                  code, 0, message, (DWORD)GFT_COUNT(message), NULL);
    while (length && wcschr(L" .\r\n", message[length - 1])) {
        length--;
    }
    message[length] = L'\0';
    char *text = narrow(message);
    gft_fail(error, "%s (Windows error %lu)", text ? text : "", code);
    free(text);
    return false;
}

HANDLE open_shared(const char *path, DWORD access, DWORD disposition, DWORD flags) {
    wide_path wide;
    return widen_path(&wide, path)
               ? CreateFileW(wide.text, access, SHARE_ALL, NULL, disposition, flags, NULL)
               : INVALID_HANDLE_VALUE;
}

uint64_t identity_of(const BY_HANDLE_FILE_INFORMATION *file) {
    return gft_hash_add(file->dwVolumeSerialNumber,
                        (uint64_t)file->nFileIndexHigh << 32 | file->nFileIndexLow);
}

bool temporary_folder(gft_path *out) {
    wide_path folder;
    const DWORD length = GetTempPathW(WIDE_PATH_CAPACITY, folder.text);
    return length && length < WIDE_PATH_CAPACITY && narrow_path(out, folder.text);
}
