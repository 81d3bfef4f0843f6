// The operating system, as modules see it: files, pages, the clock, locks and processes.
#ifndef GRAFT_PLATFORM_H
#define GRAFT_PLATFORM_H

#include <graft/allocator.h>
#include <graft/path.h>

// The largest file that is read whole: 2 GiB.
#define GFT_MAX_FILE_SIZE ((uint64_t)1 << 31)

#define GFT_HUGE_PAGE_SIZE ((size_t)2 << 20)

// A file's bytes, followed by a zero that `size` does not count. Free it with gft_file_free.
typedef struct gft_file {
    uint8_t *data;
    size_t size;
    gft_allocator allocator;
} gft_file;

typedef enum gft_entry_kind {
    GFT_ENTRY_MISSING,
    GFT_ENTRY_FILE,
    GFT_ENTRY_FOLDER,
    GFT_ENTRY_OTHER,
} gft_entry_kind;

typedef void (*gft_entry_fn)(const char *name, void *context);

typedef struct gft_lock gft_lock;
typedef struct gft_condition gft_condition;
typedef struct gft_rwlock gft_rwlock;
typedef struct gft_process gft_process;
typedef struct gft_claim gft_claim;

// Any thread. Errors give the cause alone, for the caller to put after the name that it prefers.
GFT_INTERFACE(platform, 1,
    // Regular files only, so that a path to a pipe or a device cannot stall the run.
    (bool, read_file, (const char *path, gft_allocator allocator, gft_file *file,
                       gft_error *error)),
    // Replaces the file in one step: a reader, or a crash, sees the old one or the new one.
    (bool, write_file, (const char *path, gft_bytes bytes, gft_error *error)),
    // Adds to the end of the file, which is made if it is missing.
    (bool, append_file, (const char *path, gft_bytes bytes, gft_error *error)),
    // A read-only view of a regular file of any size, read as it is touched. Touching a part that
    // has since been cut off is a fault, so read files that may be edited with `read_file`.
    (bool, map_file, (const char *path, gft_bytes *bytes, gft_error *error)),
    (void, unmap_file, (gft_bytes bytes)),
    // If there is such a file.
    (void, remove_file, (const char *path)),
    // Makes the folder, and any above it that are missing.
    (bool, make_folder, (const char *path, gft_error *error)),
    // Sets the file's time to the present, unless it was modified after `moment`, a value of `now`.
    (void, freshen, (const char *path, uint64_t moment)),
    // What is at the path, following symbolic links.
    (gft_entry_kind, entry_kind, (const char *path)),
    // A number that stays with a file when it is renamed, and changes when it is saved. 0 if the
    // path is no file.
    (uint64_t, fingerprint, (const char *path)),
    // Visits the names in a folder, in byte order. False if it cannot be read.
    (bool, list_folder, (const char *path, gft_entry_fn visit, void *context)),
    // `path` as seen from the working directory. It need not exist.
    (bool, absolute_path, (gft_path *out, const char *path)),
    // With every symbolic link resolved. False if the path does not exist.
    (bool, real_path, (gft_path *out, const char *path)),
    // Where this user's programs keep their data: $XDG_DATA_HOME or ~/.local/share, or %APPDATA%.
    // It may not exist yet. False if the system names none.
    (bool, user_folder, (gft_path *out)),

    (size_t, page_size, (void)),
    // Zeroed, writable pages, or NULL.
    (void *, map_pages, (size_t size)),
    // Address space that cannot be touched yet, or NULL. `alignment` is a power of two, or 0.
    (void *, reserve_pages, (size_t size, size_t alignment)),
    // Makes whole reserved pages writable; those new to it are zero. With `huge`, the system is
    // asked to use pages of GFT_HUGE_PAGE_SIZE, which it may decline.
    (bool, commit_pages, (void *pages, size_t size, bool huge)),
    // Gives their memory back, and keeps them reserved.
    (void, decommit_pages, (void *pages, size_t size)),
    // Releases all that one `map_pages` or `reserve_pages` gave.
    (void, unmap_pages, (void *pages, size_t size)),

    // Nanoseconds on a clock that never goes back.
    (uint64_t, now, (void)),
    // Whether to take the AVX2 paths: the processor has it, and the run has not turned it off.
    (bool, has_avx2, (void)),
    // Fills up to 256 bytes from the system's source of secrets. False if it has none to give.
    (bool, random_bytes, (uint8_t *bytes, size_t count)),

    // A mutex that is not recursive, or NULL. Hold none while calling into another module.
    (gft_lock *, create_lock, (void)),
    (void, destroy_lock, (gft_lock *lock)),
    (void, lock, (gft_lock *lock)),
    (void, unlock, (gft_lock *lock)),
    // A lock for many readers or one writer, or NULL. It is not recursive, and a waiting writer
    // goes before new readers.
    (gft_rwlock *, create_rwlock, (void)),
    (void, destroy_rwlock, (gft_rwlock *lock)),
    (void, lock_read, (gft_rwlock *lock)),
    (void, unlock_read, (gft_rwlock *lock)),
    (void, lock_write, (gft_rwlock *lock)),
    (void, unlock_write, (gft_rwlock *lock)),
    // A condition variable, or NULL. It is for the threads of a library in a module that is
    // not_reloadable, since nothing else may be parked in a module's code.
    (gft_condition *, create_condition, (void)),
    (void, destroy_condition, (gft_condition *condition)),
    // Gives up the lock while it waits. It may return without having been woken.
    (void, wait, (gft_condition *condition, gft_lock *lock)),
    (void, wake_all, (gft_condition *condition)),

    // A lock on a folder, among processes, which goes however its process ends. Without `wait`,
    // NULL means that another has it. Where the system has no such locks, everyone gets it.
    (gft_claim *, claim_folder, (const char *path, bool wait)),
    (void, release_claim, (gft_claim *claim)),

    // Starts the program that PATH has for `arguments[0]`; the list ends with NULL. `folder` is its
    // working directory, or NULL for ours. No shell is involved.
    (gft_process *, start_process, (const char *const *arguments, const char *folder,
                                    gft_error *error)),
    // Takes some of what it has written to its output and its errors, and returns how much. With
    // `wait`, 0 means that it has ended; without, that there is nothing just now.
    (size_t, read_process, (gft_process *process, char *text, size_t capacity, bool wait)),
    (bool, process_ended, (gft_process *process, int *status)),
    // Ends it, with all that it started, if it is still running.
    (void, close_process, (gft_process *process)),

    // Writes `bytes` beside the file `path`, as PATH.ENDING, or else PATH.ENDING2 and so on, without
    // replacing any file. One of those that already has these bytes is used again. `copy` gets its
    // path. False if it cannot be written.
    (bool, keep_copy, (const char *path, const char *ending, gft_bytes bytes, gft_path *copy,
                       gft_error *error)),

    // Turns `*text` from a file's bytes into UTF-8 with no byte-order mark. UTF-16 of either byte
    // order is known by its mark, or by an ASCII character at its start, and half a surrogate pair
    // in it becomes U+FFFD. All else is taken for UTF-8, unchecked and with no copy. Converted text
    // ends with a zero and lies in `*converted`, taken from `allocator`; free that with
    // gft_file_free, which does nothing if there was no need to convert. Fails, with `*text`
    // unchanged, if memory runs out or the system cannot convert. Any thread.
    (bool, decode_text, (gft_bytes *text, gft_allocator allocator, gft_file *converted,
                         gft_error *error)));

static inline gft_bytes gft_file_bytes(gft_file file) {
    return GFT_VALUE(gft_bytes, file.data, file.size);
}

static inline void gft_file_free(gft_file *file) {
    gft_free(file->allocator, file->data, file->size + 1);
    file->data = NULL;
    file->size = 0;
}

#endif
