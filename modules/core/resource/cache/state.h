// The module's state: an entry for each resource, and the keys by which it is found.
#ifndef RESOURCE_STATE_H
#define RESOURCE_STATE_H

#include <graft/array.h>
#include <graft/capture.h>
#include <graft/frame.h>
#include <graft/journal.h>
#include <graft/map.h>
#include <graft/module.h>
#include <graft/platform.h>
#include <graft/resource.h>
#include <graft/table.h>

typedef struct resource_task resource_task;

// What one call of a loader made. It is kept or dropped whole.
GFT_STRUCT(resource_version,
    (gft_allocator, allocator),
    (foreign(const void), data),
    (map(gft_handle), uses), // a reference to each resource that it names, by how it was named
    (gft_name, warnings),    // the loader's own
    (uint32_t, flaws),
    (uint64_t, fingerprint), // of its own file
    
    (uint32_t, pins)); // by keyframes and by the log of edits

// How a load left a resource.
GFT_STRUCT(resource_outcome,
    (uint32_t, version),
    (gft_resource_state, state),
    (gft_name, error),
    (gft_name, warnings),
    (uint64_t, loaded_by)); // the `code` of the loader

// How many references one module has to a resource.
GFT_STRUCT(resource_module_ref, (gft_module, module), (gft_name, name), (uint32_t, count));

// Absolute paths, interned.
GFT_STRUCT(resource_paths, (array(gft_name), list));

// Where a file was last read, and the fingerprint by which it is recognised after a rename.
GFT_STRUCT(resource_file_info,
    (gft_name, asked), // the first place where it is looked for
    (gft_name, file),
    (uint64_t, fingerprint),
    (gft_name, asked_as)); // the loader's path, for a file other than the resource's own

// The files that a load depends on, whether or not it went well.
GFT_STRUCT(resource_sources,
    (array(gft_name), watched), // the files that it read or looked for
    (array(resource_file_info), files_read));

// A file that a loader read, under the path by which it asked.
GFT_STRUCT(resource_packaged_file, (gft_name, asked), (gft_name, found), (array(uint8_t), bytes));

// A resource that a loader named: the key of how it did so, and the name that it is saved under.
GFT_STRUCT(resource_named_use, (uint64_t, key), (gft_name, name), (gft_name, type));

// All that is needed to make a resource again without the disk. A save holds it.
GFT_STRUCT(resource_package,
    (bool, present),
    (bool, packed),                // the bytes are its type's packer's, and not a file
    (gft_name, loader),            // if the name and the bytes are not to decide
    (resource_packaged_file, own), // only its bytes
    (array(resource_packaged_file), files),
    (array(resource_named_use), uses));

// A version that is not in use, and that history may need. Its data may have been dropped.
GFT_STRUCT(resource_shelved,
    (uint32_t, number),
    (resource_version, version),
    (resource_package, package),
    (uint64_t, bytes));

// The resources that a file being written names, and then those that each of them uses.
GFT_STRUCT(resource_embed_list,
    (array(gft_handle), list),
    (map(uint32_t), rounds), // by handle: the last in which it was listed
    (uint32_t, round),       // from 1; each resource's uses are one
    (bool, incomplete));

// Why a load is queued.
GFT_ENUM(resource_trigger, RESOURCE_FIRST_REQUEST, RESOURCE_NEW_LOADER, RESOURCE_FILE_CHANGED);

GFT_STRUCT(resource_entry,
    (foreign(const gft_type), type),
    (gft_name, path),         // as it is shown; written under the lock
    (resource_paths, places), // where its file is looked for
    (gft_name, file),         // where that was found; until then, the first of the places
    (gft_name, real_file),    // the same without symbolic links; empty until it is found
    (gft_name, own_folder),   // outside the content folders, where its paths may also lead
    (array(uint64_t), keys),  // all that lead to it
    (uint64_t, fingerprint_key),
    (resource_sources, sources),
    (resource_version, current),
    (resource_package, package), // of one in memory, unless a function made it
    (bool, keeps_outer),         // it is embedded, and its outer resource is in use while it is
    (bool, made_at_start),       // by code between frames, as in `init`
    (uint32_t, made_in_read),    // the `read_count` when a save last made it
    (gft_resource_state, state),
    (uint32_t, version),
    (gft_name, error),
    (gft_name, warnings),
    (gft_handle, loader), // the registration that last took the file
    (gft_handle, outer),  // the resource in whose file it lies, and which loads it
    (uint32_t, depth),    // how many resources led to it
    (uint32_t, users),    // references by other resources
    // These three are under the lock.
    (array(resource_module_ref), module_refs),
    (gft_name, last_holder),
    (bool, touched), // a module has let go of it since the last sweep
    (uint64_t, last_used),
    (float, load_seconds),
    (uint32_t, verifiers_passed), // those with a serial up to this have checked it
    (uint32_t, visit),            // of the last walk of the graph that came by
    (bool, lacks_loader),         // it, or a file embedded in it, awaits a loader
    (bool, queued),               // it is to be loaded, for `trigger`
    (bool, counted),              // among the loads that progress tells of
    (resource_trigger, trigger),
    (foreign(resource_task), task),
    (uint64_t, loaded_by), // the `code` of the loader that last tried
    (uint64_t, decompressors), // the build of them that its last load asked among; else 0
    (uint32_t, highest_version),
    (gft_name, portable_name), // once it has been asked for
    // The rest is for captures.
    (uint32_t, snapshots), // that list it; they keep it in use
    (uint32_t, pins),      // by keyframes, edits and shelved versions; they keep its handle
    (array(resource_shelved), shelf),
    (resource_outcome, kept), // what it was before it was set aside; else all zero
    (bool, dormant),          // it has been evicted, and only history has it; under the lock
    (uint64_t, slept_at),     // the count of keyframes at that time
    (bool, asked_by_game),    // it is queued or outdated only since a running frame has asked
    (bool, outdated),         // its files changed while it could not be loaded again
    (bool, unasked),          // the game had yet to ask for it at the restored keyframe
    (bool, translated),       // a capture from another process has its handle
    (bool, was_ready)); // it had loaded in the process
                                                                  // that took the restored keyframe

// One load that changed a resource which had loaded or failed before.
GFT_STRUCT(resource_edit,
    (uint64_t, serial),
    (gft_handle, resource),
    (resource_outcome, before),
    (resource_outcome, after),
    (bool, published),   // as a gft_resource_change
    (bool, announced),   // as news
    (bool, is_told),     // of a later edit: its events wait for the game already
    (bool, is_rebuild)); // its loader had changed, and not its file

// An edit in the journal. Only the process whose `run` it has can make it again.
GFT_STRUCT(resource_edited, (gft_name, path), (uint64_t, run), (uint64_t, serial));

// The progress of the background loads, as the journal and keyframes hold it.
GFT_STRUCT(resource_counts, (uint32_t, done), (uint32_t, total), (uint32_t, running));

// A keyframe that exists.
GFT_STRUCT(resource_keyframe, (uint64_t, serial), (uint64_t, edit_position));

// A resource that no other process can load, as the text that a save would embed.
GFT_STRUCT(resource_embedded, (uint64_t, key), (uint32_t, version), (gft_chunk, text));

// The last list of resources that was made for one kind of capture.
GFT_STRUCT(resource_listing, (gft_chunk, entries), (gft_chunk, references), (uint64_t, as_of));

// What is remembered of a freed resource, to name it if its handle is used again.
GFT_STRUCT(resource_tombstone, (gft_handle, resource), (gft_name, path), (gft_name, holder),
    (gft_name, portable_name), (bool, reported));

GFT_STRUCT(resource_task_slot, (foreign(resource_task), task));

// What has been learnt of the content folders while looking for missing files. See paths/locate.c.
GFT_STRUCT(resource_folder_index,
    (foreign(gft_lock), lock), // for the rest
    (uint64_t, as_of),
    // By hash: each folder that has been listed, and its folded names; each search that has been
    // made, and its fingerprints. The last have an offset into `paths`.
    (map(uint32_t), known),
    (array(uint8_t), paths));

// The entries that paths have led to. See requests/lookups.c.
GFT_STRUCT(resource_lookups,
    (uint64_t, as_of),         // the sum of the cache's `change_count` and `move_count`
    (map(gft_handle), handles),
    (map(gft_name), watched)); // the places that they depend on, and that no entry watches

// The references to one resource that a module had when it was parked.
GFT_STRUCT(resource_parked_reference,
    (gft_name, module),
    (gft_handle, resource),
    (uint32_t, count));

// A reference of this module's own, which ends with a frame.
GFT_STRUCT(resource_lease_record, (gft_handle, resource), (uint64_t, last_frame));

// Only the main thread changes this. Other threads count references, under the lock, which the main
// thread therefore takes to add or remove an entry.
GFT_STATE(resource_cache, cache,
    (gft_allocator, heap),
    (foreign(gft_lock), lock),
    (table(resource_entry), entries),
    (map(gft_handle), by_key),
    (map(resource_version), placeholders), // by the name of the type
    (array(resource_version), retired),    // replaced, but in use until the frame ends
    (map(resource_tombstone), tombstones), // by slot; under the lock
    (array(gft_resource_record), history), // a ring
    (array(resource_parked_reference), parked),
    (map(resource_lease_record), leases), // by handle
    (uint64_t, load_count),
    (uint64_t, revision),
    (uint64_t, problems_checked), // a hash of the revision and the newest problem, as last compared
    (array(gft_handle), queue),
    (array(resource_task_slot), tasks), // oldest first; none outlasts this code
    (map(uint64_t), changed_files),     // for each, the `change_count` at its last change
    (uint64_t, change_count),
    (uint64_t, move_count), // how often an entry has taken another file or other places
    (resource_lookups, lookups),
    (bool, embedding), // a file that is to open elsewhere is being written
    (resource_embed_list, embed_list),
    (uint32_t, read_count), // how many files with embedded resources have been read
    (uint64_t, changes_seen),
    (resource_folder_index, folder_index),
    (uint32_t, loads_done),
    (uint32_t, loads_total),
    (float, main_seconds),
    (uint64_t, cached_bytes),
    (uint64_t, sweep),
    (uint32_t, verifier_count),
    (uint32_t, verifiers_caught_up),
    (uint32_t, decompressors_followed), // the version of their list that the entries have seen
    (uint32_t, visit),
    (bool, needs_sweep), // under the lock
    (bool, needs_trim),
    (bool, has_new_code), // a loader has been registered
    // The first frame has begun, so no loader is still to come.
    (bool, started),
    (resource_counts, journaled_counts),
    // The rest is for captures.
    (uint64_t, run),               // tells this start of the module from any other
    (uint64_t, changes),           // to what a capture lists, beside those of `revision`
    (uint64_t, reference_changes), // under the lock
    (resource_listing, for_snapshots),
    (resource_listing, for_keyframes),
    (map(uint32_t), listed_by),           // by a chunk of entries: how many captures have it
    (map(resource_embedded), embedded),   // by handle
    (array(resource_keyframe), keyframes), // in the order in which they were taken
    (uint64_t, keyframes_taken),
    (array(resource_edit), edits), // by serial
    (uint64_t, edits_made),
    (uint64_t, edit_position), // the serial of the last edit before this place on the timeline
    (uint64_t, shelved_bytes),
    (uint64_t, charged_bytes), // of those, to keyframes
    (bool, needs_tidying),
    (bool, has_outdated),
    (gft_chunk, translating), // the list of the capture from a file that was last translated
    (bool, just_restored), // a keyframe, since the last frame ended
    (bool, rewound)); // the last keyframe to
                                                                        // be restored took
                                                                        // content back with it

// AUTO is WAIT in lockstep, and otherwise STREAM.
GFT_ENUM(resource_pacing, RESOURCE_PACING_AUTO, RESOURCE_PACING_STREAM, RESOURCE_PACING_WAIT);

GFT_SETTINGS(resource_settings, settings,
    (bool, follow_outside) help("Lets the relative paths in files lead out of the content folders"),
    (resource_pacing, pacing) help("Whether a frame waits for what loads in the background"),
    (float, budget_milliseconds, 2)
        help("Of the main thread's time for loads in a frame") range(0, INFINITY),
    (uint32_t, budget_count, 64) help("The most resources that are finished in a frame"),
    (uint64_t, cache_bytes, 64 << 20) help("Of unused resources that stay loaded"),
    (bool, report_held) help("Warns at exit of what is still held, and by whom"));

// NULL for a null or stale handle. The entry moves whenever a loader or a verifier runs.
static inline resource_entry *resource_even_if_dormant(gft_handle handle) {
    return gft_table_get(&cache->entries, handle);
}

// NULL for a null, stale or dormant handle.
static inline resource_entry *resource_at(gft_handle handle) {
    resource_entry *entry = resource_even_if_dormant(handle);
    return entry && !entry->dormant ? entry : NULL;
}

// Whether it has loaded, but looks as if it had not.
static inline bool resource_is_set_aside(const resource_entry *entry) {
    return entry->kept.state != GFT_RESOURCE_MISSING;
}

static inline bool resource_same_outcome(resource_outcome a, resource_outcome b) {
    return a.version == b.version && a.state == b.state && a.error.text == b.error.text &&
           a.loaded_by == b.loaded_by;
}

// Whether this frame is being run again, and is to find content as it did the first time.
static inline bool resource_is_rerun(void) {
    const gft_time *time = gft_frame->time();
    return time->resimulating && !time->looping && gft_journal->mode() == GFT_JOURNAL_REPLAYING;
}

// The entry of a handle that is known to be valid.
static inline resource_entry *resource_entry_of(gft_handle handle) {
    return &cache->entries.items[handle.index];
}

// Types are the same if their names are, and names are interned. NULL is a type of its own.
static inline uint64_t resource_type_key(const gft_type *type) {
    return type ? (uint64_t)(uintptr_t)type->name : 0;
}

#endif
