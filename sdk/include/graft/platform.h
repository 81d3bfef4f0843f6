// The operating system, as modules see it: files, pages, the clock, locks and processes.
#ifndef GRAFT_PLATFORM_H
#define GRAFT_PLATFORM_H

#include <graft/allocator.h>
#include <graft/path.h>

// The largest file that is read whole: 2 GiB.
#define GFT_MAX_FILE_SIZE ((uint64_t)1 << 31)

// The size of the pages that gft_platform->commit_pages can ask for: 2 MiB.
#define GFT_HUGE_PAGE_SIZE ((size_t)2 << 20)

// A file's bytes, followed by a zero that `size` does not count. Free it with gft_file_free.
typedef struct gft_file {
    uint8_t *data;
    size_t size;
    gft_allocator allocator;
} gft_file;

// What is at a path, as gft_platform->entry_kind gives it.
typedef enum gft_entry_kind {
    GFT_ENTRY_MISSING, // nothing, or nothing that can be reached
    GFT_ENTRY_FILE,
    GFT_ENTRY_FOLDER,
    GFT_ENTRY_OTHER, // such as a device or a pipe
} gft_entry_kind;

// The callback of gft_platform->list_folder. `name` has no folder, and is valid during the call.
typedef void (*gft_entry_fn)(const char *name, void *context);

// A mutex, from gft_platform->create_lock.
typedef struct gft_lock gft_lock;
// A condition variable, from gft_platform->create_condition.
typedef struct gft_condition gft_condition;
// A read-write lock, from gft_platform->create_rwlock.
typedef struct gft_rwlock gft_rwlock;
// A child process, from gft_platform->start_process. It is for one thread at a time.
typedef struct gft_process gft_process;
// A lock on a folder among processes, from gft_platform->claim_folder.
typedef struct gft_claim gft_claim;

// The operating system. A module gets `gft_platform` by listing `uses(platform)` in GFT_MODULE. Its
// errors give the cause alone, for the caller to put after the name that it prefers.
GFT_INTERFACE(platform, 1,
    // Reads a whole file into memory from `allocator`, for the caller to free with gft_file_free.
    // It fails past GFT_MAX_FILE_SIZE, and for all but regular files, so that a pipe or a device
    // cannot stall the run. Any thread.
    (bool, read_file, (const char *path, gft_allocator allocator, gft_file *file,
                       gft_error *error)),
    // Creates or replaces a file in one step: a reader, or a crash, sees the old one or the new
    // one. On failure the old one stays. Its folder must exist. Any thread.
    (bool, write_file, (const char *path, gft_bytes bytes, gft_error *error)),
    // Adds bytes to the end of a file, which is made if it is missing. False if they cannot all be
    // written. Any thread.
    (bool, append_file, (const char *path, gft_bytes bytes, gft_error *error)),
    // Gives a read-only view of a regular file of any size, which is read as it is touched. Release
    // it with `unmap_file`. Touching a part that has since been cut off is a fault, so use
    // `read_file` for files that may be edited. False if it cannot be opened. Any thread.
    (bool, map_file, (const char *path, gft_bytes *bytes, gft_error *error)),
    // Releases a view that `map_file` gave. Any thread.
    (void, unmap_file, (gft_bytes bytes)),
    // Deletes the file, if there is one. A failure is not reported. Any thread.
    (void, remove_file, (const char *path)),
    // Makes the folder, and any above it that are missing. True also if it exists already. Any
    // thread.
    (bool, make_folder, (const char *path, gft_error *error)),
    // Sets the file's modification time to the present, unless it was modified after `moment`, a
    // value of `now`. A failure is not reported. Any thread.
    (void, freshen, (const char *path, uint64_t moment)),
    // What is at the path, following symbolic links. Any thread.
    (gft_entry_kind, entry_kind, (const char *path)),
    // A number that stays with a file when it is renamed, and changes when it is saved. 0 if the
    // path is no file. Any thread.
    (uint64_t, fingerprint, (const char *path)),
    // Calls `visit` for each name in a folder but "." and "..", in byte order. False if the folder
    // cannot be read. Any thread.
    (bool, list_folder, (const char *path, gft_entry_fn visit, void *context)),
    // Writes `path` as seen from the working directory to `out`. It need not exist. False if the
    // result is too long. Any thread.
    (bool, absolute_path, (gft_path *out, const char *path)),
    // Writes the absolute path, with every symbolic link resolved, to `out`. False if the path does
    // not exist. Any thread.
    (bool, real_path, (gft_path *out, const char *path)),
    // Where this user's programs keep their data: $XDG_DATA_HOME or ~/.local/share, or %APPDATA%.
    // It may not exist yet. False if the system names none. Any thread.
    (bool, user_folder, (gft_path *out)),

    // The size of the system's memory pages, in bytes. Any thread.
    (size_t, page_size, (void)),
    // Allocates zeroed, writable pages, for the caller to release with `unmap_pages`. NULL on
    // failure. Any thread.
    (void *, map_pages, (size_t size)),
    // Reserves address space, which cannot be touched before `commit_pages`. `alignment` is a power
    // of two, or 0. Release it with `unmap_pages`. NULL on failure. Any thread.
    (void *, reserve_pages, (size_t size, size_t alignment)),
    // Makes whole reserved pages writable; those new to it are zero. With `huge`, the system is
    // asked to use pages of GFT_HUGE_PAGE_SIZE, which it may decline. False if the system has no
    // memory for them. Any thread.
    (bool, commit_pages, (void *pages, size_t size, bool huge)),
    // Gives the memory of whole committed pages back to the system, and keeps them reserved. Any
    // thread.
    (void, decommit_pages, (void *pages, size_t size)),
    // Releases all that one `map_pages` or `reserve_pages` gave. Any thread.
    (void, unmap_pages, (void *pages, size_t size)),

    // The time in nanoseconds, on a clock that never goes back. It is not recorded, so a fixed step
    // must not depend on it. Any thread.
    (uint64_t, now, (void)),
    // Whether to take the AVX2 paths: the processor has it, and the run has not turned it off. Any
    // thread.
    (bool, has_avx2, (void)),
    // Fills up to 256 bytes from the system's secure random source. False if it has none to give.
    // Any thread.
    (bool, random_bytes, (uint8_t *bytes, size_t count)),

    // Creates a mutex that is not recursive, for the caller to free with `destroy_lock`. NULL if
    // memory ran out. Any thread.
    (gft_lock *, create_lock, (void)),
    // Frees a mutex that nobody holds. NULL is ignored. Any thread.
    (void, destroy_lock, (gft_lock *lock)),
    // Waits for the mutex and takes it. Hold none while calling into another module. A fault while
    // one is held ends the run. Any thread.
    (void, lock, (gft_lock *lock)),
    // Releases a mutex, on the thread that took it.
    (void, unlock, (gft_lock *lock)),
    // Creates a lock for many readers or one writer, for the caller to free with `destroy_rwlock`.
    // It is not recursive, and a waiting writer goes before new readers. NULL if memory ran out.
    // Any thread.
    (gft_rwlock *, create_rwlock, (void)),
    // Frees a read-write lock that nobody holds. NULL is ignored. Any thread.
    (void, destroy_rwlock, (gft_rwlock *lock)),
    // Takes the lock for reading, once no writer holds it or waits for it. Any thread.
    (void, lock_read, (gft_rwlock *lock)),
    // Releases a lock that `lock_read` took, on the same thread.
    (void, unlock_read, (gft_rwlock *lock)),
    // Takes the lock for writing, once nobody else holds it. Any thread.
    (void, lock_write, (gft_rwlock *lock)),
    // Releases a lock that `lock_write` took, on the same thread.
    (void, unlock_write, (gft_rwlock *lock)),
    // Creates a condition variable, for the caller to free with `destroy_condition`. It is for the
    // threads of a library in a module that is not_reloadable, since no other thread may sleep in a
    // module's code. NULL if memory ran out. Any thread.
    (gft_condition *, create_condition, (void)),
    // Frees a condition variable on which nobody waits. NULL is ignored. Any thread.
    (void, destroy_condition, (gft_condition *condition)),
    // Releases `lock`, which the caller holds, sleeps until `wake_all`, and takes the lock again.
    // It may return without having been woken, so call it in a loop. Any thread.
    (void, wait, (gft_condition *condition, gft_lock *lock)),
    // Wakes every thread that waits on the condition variable. Any thread.
    (void, wake_all, (gft_condition *condition)),

    // Takes a lock on a folder, among processes, until `release_claim` or the end of the process.
    // NULL if memory ran out or, without `wait`, if another has it. Where the system has no such
    // locks, everyone gets it. Any thread.
    (gft_claim *, claim_folder, (const char *path, bool wait)),
    // Releases and frees what `claim_folder` gave. NULL is ignored. Any thread.
    (void, release_claim, (gft_claim *claim)),

    // Starts the program that PATH has for `arguments[0]`; the list ends with NULL. `folder` is its
    // working directory, or NULL for ours. No shell is involved. Free the result with
    // `close_process`. NULL if it cannot be started. Any thread.
    (gft_process *, start_process, (const char *const *arguments, const char *folder,
                                    gft_error *error)),
    // Copies some of what the process has written to its output and its errors into `text`,
    // unterminated, and returns how many bytes. With `wait`, 0 means that it has ended; without,
    // that there is nothing just now. Any thread.
    (size_t, read_process, (gft_process *process, char *text, size_t capacity, bool wait)),
    // Whether the process has ended, without waiting. If so, `status` receives its exit status, or
    // 128 plus the signal that ended it. Any thread.
    (bool, process_ended, (gft_process *process, int *status)),
    // Frees the handle. If the process is still running, it is ended first, with all that it
    // started. Any thread.
    (void, close_process, (gft_process *process)),

    // Writes `bytes` beside the file `path`, as PATH.ENDING, or else PATH.ENDING2 and so on,
    // without replacing any file. One of those that already has these bytes is used again. `copy`
    // gets its path. False if it cannot be written. Any thread.
    (bool, keep_copy, (const char *path, const char *ending, gft_bytes bytes, gft_path *copy,
                       gft_error *error)),

    // Turns `*text` from a file's bytes into UTF-8 with no byte-order mark. UTF-16 of either byte
    // order is known by its mark, or by an ASCII character at its start, and half a surrogate pair
    // in it becomes U+FFFD. All else is taken for UTF-8, unchecked and with no copy. Converted text
    // ends with a zero and lies in `*converted`, taken from `allocator`; free that with
    // gft_file_free, which does nothing if there was no need to convert. Fails, with `*text`
    // unchanged, if memory runs out or the system cannot convert. Any thread.
    (bool, decode_text, (gft_bytes *text, gft_allocator allocator, gft_file *converted,
                         gft_error *error)),
    // Copies up to `capacity` of a regular file's first bytes, and returns how many; 0 if it cannot
    // be read. Any thread.
    (size_t, read_head, (const char *path, uint8_t *bytes, size_t capacity)));

// A view of the file's bytes, valid until it is freed.
static inline gft_bytes gft_file_bytes(gft_file file) {
    return GFT_VALUE(gft_bytes, file.data, file.size);
}

// Frees the file's bytes and leaves it empty, so a second call does nothing. Any thread that may
// use its allocator.
static inline void gft_file_free(gft_file *file) {
    gft_free(file->allocator, file->data, file->size + 1);
    file->data = NULL;
    file->size = 0;
}

#endif
