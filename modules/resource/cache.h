// The module's state: an entry for each resource, and who holds it.
#ifndef RESOURCE_CACHE_H
#define RESOURCE_CACHE_H

#include <graft/array.h>
#include <graft/map.h>
#include <graft/module.h>
#include <graft/resource.h>
#include <graft/table.h>

typedef struct resource_run resource_run;

// What one run of a loader made. It is kept or dropped whole.
GFT_STRUCT(resource_version,
    (gft_allocator, allocator),
    (foreign(const void), data),
    (map(gft_handle), uses), // a reference to each resource that it names, by how it was named
    (gft_name, warnings)); // the loader's own

GFT_STRUCT(resource_holding, (gft_module, module), (uint32_t, count));

// Absolute paths, interned.
GFT_STRUCT(resource_paths, (array(gft_name), list));

GFT_STRUCT(resource_entry,
    (uint64_t, key),
    (foreign(const gft_type), type),
    (gft_name, path),          // as it is shown
    (resource_paths, places),  // its file; until that is found, all the places where it may appear
    (gft_name, own_folder),    // outside the content folders, where its paths may also lead
    (resource_paths, watched), // the files that the last load read or looked for
    (resource_version, current),
    (gft_resource_state, state),
    (uint32_t, version),
    (gft_name, error),
    (gft_name, warnings),
    (uint32_t, references), // by modules and by other resources
    (array(resource_holding), holdings),
    (uint32_t, verifiers_passed), // those with a serial up to this have judged it
    (uint32_t, visit),            // of the last search for a cycle that came by
    (bool, embedded),             // it is loaded by the file that it lies in
    (bool, lacks_loader),         // it, or a file embedded in it, awaits a loader
    (bool, file_changed),
    (foreign(resource_run), run)); // while its loader runs

GFT_STATE(resource_cache, cache,
    (table(resource_entry), entries),
    (map(gft_handle), by_key),
    (map(resource_version), placeholders), // by the name of the type
    (array(resource_version), retired),    // replaced, but in use until the frame ends
    (map(bool), changed_files),
    (uint32_t, verifier_count),
    (uint32_t, verifiers_caught_up),
    (uint32_t, visit),
    (uint32_t, depth), // of loads within loads
    (bool, has_unused),
    (bool, has_reloads),
    (bool, started)); // the first frame has begun, so no loader is still to come

GFT_SETTINGS(resource_settings, settings, (bool, follow_outside));

// NULL for a null or stale handle. The entry moves whenever a loader or a verifier runs.
static inline resource_entry *resource_at(gft_handle handle) {
    return gft_table_get(&cache->entries, handle);
}

// The absolute path of the entry's file, or the first place where it is looked for.
static inline const char *resource_file(const resource_entry *entry) {
    return gft_name_text(entry->places.list.items[0]);
}

// Types are the same if their names are, and names are interned. NULL is a type of its own.
static inline uint64_t resource_type_key(const gft_type *type) {
    return type ? (uint64_t)(uintptr_t)type->name : 0;
}

// The entry that was asked for with this type and these places, or null.
gft_handle resource_find(const gft_type *type, const gft_name *places, uint32_t count);
// A new entry, which nobody holds yet. Null if memory ran out.
gft_handle resource_add(const gft_type *type, const char *path, const gft_name *places,
                        uint32_t count);
// Files the entry anew, after its type or its places have been settled.
void resource_refile(gft_handle handle);
gft_handle resource_next(gft_handle previous);

// A module's references. `hold` is false if memory ran out, and `let_go` if it holds none.
bool resource_hold(gft_handle handle, gft_module module);
bool resource_let_go(gft_handle handle, gft_module module);
void resource_drop_departed_modules(void);

void resource_free_version(resource_version *version);
// Stops watching the files, and empties the list.
void resource_forget(resource_paths *watched);
// Frees the retired versions, and the resources that nothing holds any more.
void resource_collect(void);
void resource_free_all(void);

#endif
