// Files and folders on POSIX.
#include "platform/files.h"

#include "platform/system.h"

#include <graft/hash.h>

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

GFT_STATIC_ASSERT(sizeof(gft_path) >= PATH_MAX, "realpath needs room for PATH_MAX bytes");

static bool fail_with_errno(gft_error *error) {
    return gft_fail(error, "%s", strerror(errno));
}

static uint64_t add_time(uint64_t hash, struct timespec time) {
    return gft_hash_add(gft_hash_add(hash, (uint64_t)time.tv_sec), (uint64_t)time.tv_nsec);
}

os_status os_file_status(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return (os_status){.kind = GFT_ENTRY_MISSING};
    }
    const uint64_t identity = gft_hash_add(status.st_dev, status.st_ino);
    const uint64_t size = (uint64_t)status.st_size;
    return (os_status){
        .kind = S_ISREG(status.st_mode)   ? GFT_ENTRY_FILE
                : S_ISDIR(status.st_mode) ? GFT_ENTRY_FOLDER
                                          : GFT_ENTRY_OTHER,
        .size = size,
        .identity = identity,
        .stamp = add_time(add_time(gft_hash_add(identity, size), status.st_mtim), status.st_ctim),
        .recent = time(NULL) - status.st_ctim.tv_sec <= 2, // FAT counts in twos of seconds
    };
}

uint64_t os_file_fingerprint(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return 0;
    }
    const uint64_t identity = gft_hash_add(status.st_dev, status.st_ino);
    return add_time(gft_hash_add(identity, (uint64_t)status.st_size), status.st_mtim) | 1;
}

static bool is_regular(int descriptor, struct stat *status, gft_error *error) {
    if (fstat(descriptor, status) != 0) {
        return fail_with_errno(error);
    }
    return S_ISREG(status->st_mode) ||
           gft_fail(error, S_ISDIR(status->st_mode) ? "it is a folder" : "it is not a file");
}

static bool read_open_file(int descriptor, gft_file *file, gft_error *error) {
    struct stat status;
    if (!is_regular(descriptor, &status, error)) {
        return false;
    }
    if ((uint64_t)status.st_size > GFT_MAX_FILE_SIZE) {
        return gft_fail(error, "it is larger than the limit of 2 GiB");
    }
    file->data = gft_alloc->resize(file->allocator, NULL, 0, (size_t)status.st_size + 1, GFT_SITE);
    if (!file->data) {
        return gft_fail(error, "out of memory");
    }
    file->size = (size_t)status.st_size;
    file->data[file->size] = 0;
    for (size_t done = 0; done < file->size;) {
        const ssize_t got = read(descriptor, file->data + done, file->size - done);
        if (got > 0) {
            done += (size_t)got;
        } else if (got == 0 || errno != EINTR) {
            gft_fail(error, "%s", got ? strerror(errno) : "it shrank while it was being read");
            gft_file_free(file);
            return false;
        }
    }
    return true;
}

bool os_read_file(const char *path, gft_allocator allocator, gft_file *file, gft_error *error) {
    *file = (gft_file){.allocator = allocator};
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return fail_with_errno(error);
    }
    const bool ok = read_open_file(descriptor, file, error);
    close(descriptor);
    return ok;
}

bool os_map_file(const char *path, gft_bytes *bytes, gft_error *error) {
    *bytes = gft_bytes_of("");
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return fail_with_errno(error);
    }
    struct stat status;
    bool ok = is_regular(descriptor, &status, error);
    if (ok && status.st_size > 0) {
        bytes->data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        ok = (const void *)bytes->data != MAP_FAILED || fail_with_errno(error);
        bytes->size = ok ? (size_t)status.st_size : 0;
    }
    close(descriptor);
    return ok;
}

void os_unmap_file(gft_bytes bytes) {
    if (bytes.size) {
        munmap((void *)bytes.data, bytes.size);
    }
}

// One write, so that the lines of two processes do not mix.
bool os_append_file(const char *path, gft_bytes bytes, gft_error *error) {
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NONBLOCK, 0666);
    if (descriptor < 0) {
        return fail_with_errno(error);
    }
    const ssize_t written = write(descriptor, bytes.data, bytes.size);
    const bool ok = written < 0
                        ? fail_with_errno(error)
                        : (size_t)written == bytes.size || gft_fail(error, "the disk is full");
    close(descriptor);
    return ok;
}

static int by_bytes(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

bool os_list_folder(const char *path, gft_entry_fn visit, void *context) {
    struct dirent **entries = NULL;
    const int count = scandir(path, &entries, NULL, by_bytes);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0) {
            visit(name, context);
        }
        free(entries[i]);
    }
    free(entries);
    return count >= 0;
}

bool os_absolute_path(gft_path *out, const char *path) {
    gft_path working = {"/"};
    return (gft_path_root(path) || getcwd(working.text, sizeof working.text)) &&
           gft_path_join(out, working.text, path);
}

bool os_real_path(gft_path *out, const char *path) {
    gft_path real;
    return realpath(path, real.text) && gft_path_join(out, "", real.text);
}

bool os_link_target(gft_path *out, const char *path) {
    gft_path target;
    gft_path folder;
    const ssize_t length = readlink(path, target.text, sizeof target.text - 1);
    if (length <= 0) {
        return false;
    }
    target.text[length] = '\0';
    return gft_path_join(&folder, path, "..") && os_real_path(&folder, folder.text) &&
           gft_path_join(out, folder.text, target.text);
}

bool os_make_folder(const char *path, gft_error *error) {
    gft_path folder;
    if (!os_absolute_path(&folder, path)) {
        return gft_fail(error, "the path is too long");
    }
    for (char *end = folder.text; end;) {
        end = strchr(end + 1, '/');
        if (end) {
            *end = '\0';
        }
        if (os_file_status(folder.text).kind != GFT_ENTRY_FOLDER && mkdir(folder.text, 0777) != 0) {
            return fail_with_errno(error);
        }
        if (end) {
            *end = '/';
        }
    }
    return true;
}

// Drives that keep no permissions show all folders as writable by all, but never as sticky.
bool os_is_public_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && status.st_mode & S_IWOTH && status.st_mode & S_ISVTX;
}

bool os_user_folder(gft_path *out) {
    const char *data = getenv("XDG_DATA_HOME");
    const char *home = getenv("HOME");
    return data && data[0] == '/' ? gft_path_join(out, data, ".")
                                  : home && home[0] && gft_path_join(out, home, ".local/share");
}

void os_remove_file(const char *path) {
    unlink(path);
}

bool os_remove_folder(const char *path) {
    return rmdir(path) == 0;
}

bool os_move(const char *from, const char *to, gft_error *error) {
    return rename(from, to) == 0 || fail_with_errno(error);
}

// For all who may read it.
void os_make_executable(const char *path) {
    struct stat status;
    if (stat(path, &status) == 0) {
        chmod(path, status.st_mode | (status.st_mode & (S_IRUSR | S_IRGRP | S_IROTH)) >> 2);
    }
}

void os_copy_permissions(const char *from, const char *to) {
    struct stat status;
    if (stat(from, &status) == 0) {
        chmod(to, status.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
    }
}

bool os_file_is_locked(const char *path) {
    (void)path;
    return false;
}

static int64_t nanoseconds_of(struct timespec time) {
    return (int64_t)time.tv_sec * (int64_t)OS_SECOND + time.tv_nsec;
}

void os_freshen_file(const char *path, uint64_t moment) {
    struct stat status;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    if (stat(path, &status) == 0 &&
        nanoseconds_of(status.st_mtim) <= nanoseconds_of(now) - (int64_t)(os_now() - moment)) {
        // The kernel's own idea of the present may be some milliseconds behind.
        const struct timespec times[2] = {{.tv_nsec = UTIME_OMIT}, now};
        utimensat(AT_FDCWD, path, times, 0);
    }
}

// The descriptor of the standard stream that goes to this regular file, or -1.
static int standard_stream_at(const char *path) {
    struct stat file;
    struct stat stream;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode)) {
        return -1;
    }
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        if (fstat(descriptor, &stream) == 0 && stream.st_dev == file.st_dev &&
            stream.st_ino == file.st_ino) {
            return descriptor;
        }
    }
    return -1;
}

bool os_is_standard_stream(const char *path) {
    return standard_stream_at(path) >= 0;
}

FILE *os_open_file(const char *path, uint64_t *size, gft_error *error) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        fail_with_errno(error);
        return NULL;
    }
    struct stat status;
    FILE *stream = NULL;
    if (is_regular(descriptor, &status, error)) {
        *size = (uint64_t)status.st_size;
        stream = fdopen(descriptor, "rb");
        (void)(stream || fail_with_errno(error));
    }
    if (!stream) {
        close(descriptor);
    }
    return stream;
}

// Opening a standard stream's file again would empty it, and then write over the stream's own
// lines.
FILE *os_create_file(const char *path, gft_error *error) {
    const int standard = standard_stream_at(path);
    const int copy = standard < 0 ? -1 : fcntl(standard, F_DUPFD_CLOEXEC, 0);
    FILE *stream = standard < 0 ? fopen(path, "wbe") : copy >= 0 ? fdopen(copy, "wb") : NULL;
    if (!stream) {
        fail_with_errno(error);
    }
    if (!stream && copy >= 0) {
        close(copy);
    }
    return stream;
}

bool os_truncate_file(FILE *stream, uint64_t size) {
    return ftruncate(fileno(stream), (off_t)size) == 0 &&
           fseeko(stream, (off_t)size, SEEK_SET) == 0;
}

FILE *os_continue_file(const char *path, uint64_t keep, gft_error *error) {
    const os_status status = os_file_status(path);
    if (status.kind != GFT_ENTRY_FILE || os_is_standard_stream(path)) {
        return os_create_file(path, error);
    }
    const off_t end = (off_t)(keep < status.size ? keep : status.size);
    FILE *stream = fopen(path, "r+be");
    if (stream && ftruncate(fileno(stream), end) == 0 && fseeko(stream, end, SEEK_SET) == 0) {
        return stream;
    }
    fail_with_errno(error);
    if (stream) {
        (void)fclose(stream);
    }
    return NULL;
}

bool os_sync_file(FILE *stream) {
    return fsync(fileno(stream)) == 0;
}
