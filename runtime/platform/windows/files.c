// Reading and writing files on Windows. Nothing that we open is kept from other programs, and what
// they keep from us is tried again: editors and virus scanners hold a file for a moment.
#include "platform/files.h"

#include "platform/windows/win32.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>

enum { RETRY_MILLISECONDS = 10, MOST_RETRIES = 50, LARGEST_TRANSFER = 1 << 30 };

static bool is_in_use(DWORD code) {
    return code == ERROR_SHARING_VIOLATION || code == ERROR_LOCK_VIOLATION;
}

static HANDLE open_file(const char *path, DWORD access, DWORD disposition, gft_error *error) {
    for (int retries = 0;; retries++) {
        HANDLE file = open_shared(path, access, disposition, FILE_ATTRIBUTE_NORMAL);
        const DWORD code = GetLastError();
        if (file != INVALID_HANDLE_VALUE) {
            return file;
        }
        if (code == ERROR_ACCESS_DENIED && os_file_status(path).kind == GFT_ENTRY_FOLDER) {
            gft_fail(error, "it is a folder");
            return NULL;
        }
        if (!is_in_use(code) || retries == MOST_RETRIES) {
            fail_with_code(error, code);
            return NULL;
        }
        Sleep(RETRY_MILLISECONDS);
    }
}

bool os_file_is_locked(const char *path) {
    HANDLE file = open_shared(path, GENERIC_READ, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL);
    if (file == INVALID_HANDLE_VALUE) {
        return is_in_use(GetLastError());
    }
    CloseHandle(file);
    return false;
}

static bool size_of_regular(HANDLE file, uint64_t *size, gft_error *error) {
    LARGE_INTEGER bytes;
    if (GetFileType(file) != FILE_TYPE_DISK) {
        return gft_fail(error, "it is not a file");
    }
    if (!GetFileSizeEx(file, &bytes)) {
        return fail_with_code(error, GetLastError());
    }
    *size = (uint64_t)bytes.QuadPart;
    return true;
}

static DWORD transfer_size(size_t left) {
    return left < LARGEST_TRANSFER ? (DWORD)left : LARGEST_TRANSFER;
}

static bool read_open_file(HANDLE handle, gft_file *file, gft_error *error) {
    uint64_t size = 0;
    if (!size_of_regular(handle, &size, error)) {
        return false;
    }
    if (size > GFT_MAX_FILE_SIZE) {
        return gft_fail(error, "it is larger than the limit of 2 GiB");
    }
    file->data = gft_alloc->resize(file->allocator, NULL, 0, size + 1, GFT_SITE);
    if (!file->data) {
        return gft_fail(error, "out of memory");
    }
    file->size = size;
    file->data[size] = 0;
    DWORD got = 0;
    for (size_t done = 0; done < size; done += got) {
        const bool ok = ReadFile(handle, file->data + done, transfer_size(size - done), &got, NULL);
        if (!ok || got == 0) {
            (void)(ok ? gft_fail(error, "it shrank while it was being read")
                      : fail_with_code(error, GetLastError()));
            gft_file_free(file);
            return false;
        }
    }
    return true;
}

bool os_read_file(const char *path, gft_allocator allocator, gft_file *file, gft_error *error) {
    *file = (gft_file){.allocator = allocator};
    HANDLE handle = open_file(path, GENERIC_READ, OPEN_EXISTING, error);
    if (!handle) {
        return false;
    }
    const bool ok = read_open_file(handle, file, error);
    CloseHandle(handle);
    return ok;
}

bool os_map_file(const char *path, gft_bytes *bytes, gft_error *error) {
    *bytes = gft_bytes_of("");
    HANDLE file = open_file(path, GENERIC_READ, OPEN_EXISTING, error);
    if (!file) {
        return false;
    }
    uint64_t size = 0;
    bool ok = size_of_regular(file, &size, error);
    if (ok && size > 0) {
        HANDLE mapping = CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL);
        const uint8_t *view = mapping ? MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, size) : NULL;
        ok = view || fail_with_code(error, GetLastError());
        *bytes = ok ? (gft_bytes){view, size} : *bytes;
        if (mapping) {
            CloseHandle(mapping);
        }
    }
    CloseHandle(file);
    return ok;
}

void os_unmap_file(gft_bytes bytes) {
    if (bytes.size) {
        UnmapViewOfFile(bytes.data);
    }
}

// One write, so that the lines of two processes do not mix.
bool os_append_file(const char *path, gft_bytes bytes, gft_error *error) {
    HANDLE file = open_file(path, FILE_APPEND_DATA, OPEN_ALWAYS, error);
    if (!file) {
        return false;
    }
    DWORD written = 0;
    const bool ok = WriteFile(file, bytes.data, transfer_size(bytes.size), &written, NULL)
                        ? written == bytes.size || gft_fail(error, "the disk is full")
                        : fail_with_code(error, GetLastError());
    CloseHandle(file);
    return ok;
}

void os_remove_file(const char *path) {
    wide_path wide;
    if (widen_path(&wide, path)) {
        DeleteFileW(wide.text);
    }
}

// Windows has no path for a standard stream.
bool os_is_standard_stream(const char *path) {
    (void)path;
    return false;
}

// The stream takes over the handle, which is closed on failure.
static FILE *stream_of(HANDLE file, bool for_writing, gft_error *error) {
    const int access = for_writing ? _O_WRONLY : _O_RDONLY;
    const int descriptor = _open_osfhandle((intptr_t)file, access | _O_BINARY);
    FILE *stream = descriptor < 0 ? NULL : _fdopen(descriptor, for_writing ? "wb" : "rb");
    if (!stream) {
        gft_fail(error, "%s", strerror(errno));
        (void)(descriptor < 0 ? CloseHandle(file) : _close(descriptor));
    }
    return stream;
}

FILE *os_open_file(const char *path, uint64_t *size, gft_error *error) {
    HANDLE file = open_file(path, GENERIC_READ, OPEN_EXISTING, error);
    if (file && !size_of_regular(file, size, error)) {
        CloseHandle(file);
        return NULL;
    }
    return file ? stream_of(file, false, error) : NULL;
}

FILE *os_create_file(const char *path, gft_error *error) {
    HANDLE file = open_file(path, GENERIC_WRITE, CREATE_ALWAYS, error);
    return file ? stream_of(file, true, error) : NULL;
}

bool os_truncate_file(FILE *stream, uint64_t size) {
    return _chsize_s(_fileno(stream), (long long)size) == 0 &&
           _fseeki64(stream, (long long)size, SEEK_SET) == 0;
}

FILE *os_continue_file(const char *path, uint64_t keep, gft_error *error) {
    HANDLE file = open_file(path, GENERIC_WRITE, OPEN_ALWAYS, error);
    uint64_t size = 0;
    if (file && size_of_regular(file, &size, NULL)) {
        const LARGE_INTEGER end = {.QuadPart = (int64_t)(keep < size ? keep : size)};
        SetFilePointerEx(file, end, NULL, FILE_BEGIN);
        SetEndOfFile(file);
    }
    return file ? stream_of(file, true, error) : NULL;
}

bool os_sync_file(FILE *stream) {
    return _commit(_fileno(stream)) == 0;
}

// A file that another has open cannot be replaced, and the refusal is the one for lack of rights.
bool os_move(const char *from, const char *to, gft_error *error) {
    wide_path old_name;
    wide_path new_name;
    if (!widen_path(&old_name, from) || !widen_path(&new_name, to)) {
        return fail_with_code(error, GetLastError());
    }
    for (int retries = 0; !MoveFileExW(old_name.text, new_name.text, MOVEFILE_REPLACE_EXISTING);
         retries++) {
        const DWORD code = GetLastError();
        if (!(is_in_use(code) || code == ERROR_ACCESS_DENIED) || retries == MOST_RETRIES) {
            return fail_with_code(error, code);
        }
        Sleep(RETRY_MILLISECONDS);
    }
    return true;
}
