// The lowest layer: the entries, and the references to them. It reads no file. Each of its files
// calls only those that are listed before it here.
#ifndef RESOURCE_CACHE_H
#define RESOURCE_CACHE_H

#include "state.h"

enum { RESOURCE_MAX_EMBEDDED_BYTES = 1 << 30 };
#define RESOURCE_TOO_LARGE_TO_EMBED \
    "it is larger than 1 GiB; put it in a content folder, or among the player's files"

#define RESOURCE_MEMORY_PREFIX "memory:"

static inline bool resource_is_in_memory(const char *path) {
    return strncmp(path, RESOURCE_MEMORY_PREFIX, strlen(RESOURCE_MEMORY_PREFIX)) == 0;
}

// cache.c

// Goes through the resources that a version uses. `slot` starts as zero.
bool resource_next_use(const resource_version *version, uint32_t *slot, gft_handle *used);

// A key stands for some places or for a fingerprint, and leads to one entry of each type.
uint64_t resource_key_of(const gft_name *places, uint32_t count);
gft_handle resource_find(const gft_type *type, uint64_t key);
void resource_add_key(gft_handle handle, uint64_t key);
// Records where the entry's file is, and adds the keys of that path and its fingerprint.
void resource_set_file(gft_handle handle, gft_name path, resource_file_info seen,
                       gft_name real_file);
void resource_set_type(gft_handle handle, const gft_type *type);

// A new entry, which nobody holds yet. Null if memory ran out.
gft_handle resource_add(const gft_type *type, const char *path, const gft_name *places,
                        uint32_t count);
// Frees an entry that has no task. False if a module has just taken hold of it, unless `forced`.
bool resource_remove(gft_handle handle, bool forced);
// Under the lock.
void resource_add_tombstone(gft_handle handle, const resource_entry *entry);
// Goes through all the entries, the dormant ones too. `at` starts as null.
bool resource_next_entry(gft_handle *at);
gft_handle resource_next(gft_handle previous);

void resource_request_sweep(void);
// Has the resource loaded in the background; an embedded one, with the file that it lies in.
void resource_enqueue(gft_handle handle, resource_trigger trigger);
// Counts the entry's background load, if it has one, as done.
void resource_count_done(resource_entry *entry);
void resource_drop_uses(resource_version *version, gft_name user);
void resource_free_version(resource_version *version, gft_name user);
// Stops watching the files.
void resource_free_sources(resource_sources *sources);
// Copies bytes into a file of a package. False if they are too many, or memory ran out.
bool resource_package_bytes(resource_packaged_file *file, gft_bytes bytes, gft_error *error);
void resource_free_package(resource_package *package);

// references.c

// Any thread. A reference for the calling module; false if memory ran out or the handle is stale.
bool resource_hold(gft_handle handle);
// Any thread. Takes a reference for another module.
bool resource_hold_for(gft_handle handle, gft_module module);
// Turns one of the calling module's references into one that ends with the next frame.
void resource_lease(gft_handle handle);
// Releases the leases whose last frame is ending.
void resource_end_leases(void);
// Gives up every lease.
void resource_drop_leases(void);
// Has this module hold the resource until the end of that frame. False if memory ran out.
bool resource_lease_until(gft_handle handle, uint64_t last_frame);
// Takes away all of a module's references.
void resource_drop_references_of(gft_module module);
// Raises a module's references to the resource to `count`. False if memory ran out.
bool resource_hold_at_least(gft_handle handle, gft_module module, uint32_t count);
// How many references the module has to the resource.
uint32_t resource_references_of(gft_handle handle, gft_module module);
uint32_t resource_count_references(const resource_entry *entry);
// Warns, once, if the handle is that of a resource that has been freed.
void resource_report_stale(gft_handle handle);

void resource_drop_departed_modules(void);
void resource_report_held(void);

// The calls of <graft/resource.h>.
void resource_retain(gft_handle handle);
void resource_release(gft_handle handle);
uint32_t resource_links(gft_handle handle, gft_resource_link *links, uint32_t capacity);

// shelf.c

// How its last load left it, also if it has been set aside.
resource_outcome resource_outcome_of(const resource_entry *entry);
// Keeps the entry's handle, and its version of that number if it has one.
void resource_pin(gft_handle handle, uint32_t number);
void resource_unpin(gft_handle handle, uint32_t number);
// There must be room on the shelf.
void resource_shelve_current(resource_entry *entry);
// Empties the package of a version that has been replaced, onto the shelf if that is there.
void resource_retire_package(resource_entry *entry, uint32_t number, resource_package *package);
// Makes it look as if it had yet to load. False if memory ran out.
bool resource_set_aside(gft_handle handle);
// Evicts an entry that has no task, but keeps it for history. False if a module holds it, or memory
// ran out.
bool resource_put_to_sleep(gft_handle handle);
// Makes a dormant entry's handle valid. It stays set aside.
void resource_wake(gft_handle handle);
bool resource_can_take_back(const resource_entry *entry);
// Undoes resource_set_aside. What it uses is woken, and may still be set aside.
void resource_take_back(gft_handle handle);
// Gives it an earlier or later outcome. False, with nothing changed, if that version has gone.
bool resource_show(gft_handle handle, resource_outcome outcome);
// The number for a new version: one that it has never had, unless this is dropped data read again.
uint32_t resource_number_version(resource_entry *entry, resource_version *version);
// Frees what history has no need or no room for.
void resource_tidy_shelves(void);
void resource_empty_shelves(void);

// edit_log.c

// Call before a load changes the entry. If that is an edit that history needs, it returns true, and
// resource_end_edit must follow.
bool resource_begin_edit(gft_handle handle, resource_edit *edit);
void resource_end_edit(resource_edit edit);
// Whether the log goes on past the present place.
bool resource_has_later_edits(void);
// Gives the edits past the present place new serials. Those that the game has not been told of
// become one for each resource.
void resource_merge_later_edits(void);
// Notes it in the journal, and makes it the last before the present place.
void resource_journal_edit(const resource_edit *edit);
void resource_drop_edit(uint32_t index);
// Drops the edits that are older than every keyframe.
void resource_forget_old_edits(void);

// parking.c

void resource_parking_attach(void);

// problems.c

// Removes each failure from the runtime's list whose path is not that of a resource in the cache.
void resource_dismiss_problems(void);

#endif
