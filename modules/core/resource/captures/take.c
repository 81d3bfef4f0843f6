// Lists the resources for a capture, and keeps them for as long as that lasts. Captures share one
// list for as long as nothing changes.
#include "captures.h"

#include <graft/memory.h>
#include <graft/timeline.h>

// An embedded resource may take this fraction of the timeline's budget.
enum { PARTS_OF_BUDGET = 16 };

typedef GFT_ARRAY(resource_listed) entry_list;
typedef GFT_ARRAY(resource_listed_reference) reference_list;

gft_name resource_lasting_name(gft_handle handle) {
    if (!resource_entry_of(handle)->portable_name.text) {
        const gft_name name = resource_portable_name(handle);
        resource_entry_of(handle)->portable_name = name;
    }
    return resource_entry_of(handle)->portable_name;
}

static bool list_entry(entry_list *list, gft_handle handle) {
    const gft_name name = resource_lasting_name(handle);
    const resource_entry *entry = resource_entry_of(handle);
    const resource_lease_record *lease = gft_map_get(&cache->leases, gft_handle_key(handle));
    return gft_array_push(list, (resource_listed){.key = gft_handle_key(handle),
                                                  .name = name,
                                                  .type = {entry->type ? entry->type->name : NULL},
                                                  .outcome = {entry->version, entry->state,
                                                              entry->error, entry->warnings, 0},
                                                  .is_inner = !gft_is_null(entry->outer),
                                                  .fingerprint = entry->current.fingerprint,
                                                  .last_used = entry->last_used,
                                                  .leased_until = lease ? lease->last_frame : 0});
}

static bool list_entries(entry_list *list, bool is_keyframe) {
    bool listed = true;
    for (gft_handle at = resource_next((gft_handle){0}); listed && !gft_is_null(at);
         at = resource_next(at)) {
        const resource_entry *entry = resource_entry_of(at);
        const bool is_wanted =
            is_keyframe ? !entry->unasked : entry->snapshots || resource_count_references(entry);
        listed = !is_wanted || list_entry(list, at);
    }
    return listed;
}

// The other modules keep their state through a restoration, and so their references.
static bool list_references(reference_list *list, const entry_list *entries) {
    bool listed = true;
    gft_module_info module;
    for (uint32_t m = 0; gft_host->module_at(m, &module); m++) {
        for (uint32_t i = 0; listed && module.is_game && i < entries->count; i++) {
            const uint64_t key = entries->items[i].key;
            const uint32_t count =
                resource_references_of(resource_handle_of_key(key), module.module);
            listed = !count ||
                     gft_array_push(list, (resource_listed_reference){key, {module.name}, count});
        }
    }
    return listed;
}

// Whether another process would lack it, and a save could hold it. What `init` has made, it makes
// there too.
static bool needs_embedding(gft_handle handle) {
    const resource_entry *entry = resource_entry_of(handle);
    return resource_is_in_memory(gft_name_text(entry->portable_name)) && entry->current.data &&
           !entry->made_at_start && gft_is_null(entry->outer) && !entry->queued && !entry->task &&
           (entry->package.present || entry->real_file.text || resource_has_packer(entry->type)) &&
           gft_memory->usage(entry->current.allocator).live <=
               gft_timeline->status().budget / PARTS_OF_BUDGET;
}

// Null if it cannot be written. Another process then has the resource by its name alone.
static gft_chunk write_embedded(gft_handle handle) {
    gft_json_text text = {0};
    gft_json_writer *writer = gft_json->open_text(&text, RESOURCE_MAX_EMBEDDED_BYTES);
    gft_error error;
    resource_begin_embedding();
    resource_list_for_embedding(handle);
    gft_json->begin_object(writer, NULL);
    const bool embedded = resource_write_embedded(writer, "resources", &error);
    gft_json->end(writer);
    gft_chunk chunk = {0};
    if (!embedded) {
        gft_json->abandon(writer);
    } else if (gft_json->finish(writer, &error)) {
        chunk = gft_capture->add_chunk(gft_type_of(uint8_t), text.items, text.count, chunk);
    }
    gft_array_free(&text);
    return chunk;
}

static bool add_embedded(resource_capture *capture) {
    for (gft_handle at = resource_next((gft_handle){0}); !gft_is_null(at); at = resource_next(at)) {
        const uint64_t key = gft_handle_key(at);
        const uint32_t version = resource_entry_of(at)->version;
        const resource_embedded *last = gft_map_get(&cache->embedded, key);
        resource_embedded now = {key, version, last ? last->text : (gft_chunk){0}};
        if (!last || last->version != version || !gft_capture->share_chunk(now.text)) {
            now.text = needs_embedding(at) ? write_embedded(at) : (gft_chunk){0};
        }
        resource_embedded *kept = gft_is_null(now.text) ? &now : gft_map_put(&cache->embedded, key);
        if (!kept || (kept != &now && !gft_array_push(&capture->embedded, now))) {
            return false;
        }
        *kept = now;
    }
    return true;
}

static uint64_t count_changes(void) {
    gft_platform->lock(cache->lock);
    const uint64_t changes = cache->changes + cache->revision + cache->reference_changes;
    gft_platform->unlock(cache->lock);
    return changes;
}

static bool add_listing(resource_listing *listing, bool is_keyframe) {
    const uint64_t now = count_changes();
    if (listing->as_of == now && gft_capture->share_chunk(listing->entries) &&
        gft_capture->share_chunk(listing->references)) {
        return true;
    }
    entry_list entries = {0};
    reference_list references = {0};
    *listing = (resource_listing){.as_of = now};
    if (list_entries(&entries, is_keyframe) && list_references(&references, &entries)) {
        listing->entries = gft_capture->add_chunk(gft_type_of(resource_listed), entries.items,
                                                  entries.count, (gft_chunk){0});
        listing->references =
            gft_capture->add_chunk(gft_type_of(resource_listed_reference), references.items,
                                   references.count, (gft_chunk){0});
    }
    gft_array_free(&entries);
    gft_array_free(&references);
    return !gft_is_null(listing->entries) && !gft_is_null(listing->references);
}

// A load that has begun begins again after a restoration.
static bool add_loading(resource_capture *capture) {
    bool added = true;
    for (uint32_t i = 0; added && i < cache->tasks.count + cache->queue.count; i++) {
        const resource_task *task = i < cache->tasks.count ? cache->tasks.items[i].task : NULL;
        const gft_handle handle =
            task ? task->load.resource : cache->queue.items[i - cache->tasks.count];
        const resource_entry *entry = resource_at(handle);
        added = !entry || entry->state != GFT_RESOURCE_LOADING ||
                gft_array_push(&capture->loading, gft_handle_key(handle));
    }
    return added;
}

static void keep_listed(const resource_capture *capture, bool keep) {
    const resource_chunk_values list =
        resource_open_chunk(capture->entries, gft_type_of(resource_listed));
    const resource_listed *listed = list.values;
    for (uint32_t i = 0; i < list.count; i++) {
        const gft_handle handle = resource_handle_of_key(listed[i].key);
        if (capture->serial) {
            (keep ? resource_pin : resource_unpin)(handle, listed[i].outcome.version);
        } else if (keep) {
            resource_entry_of(handle)->snapshots++;
            resource_pin(handle, 0);
        } else {
            resource_entry_of(handle)->snapshots--;
            resource_unpin(handle, 0);
        }
    }
    resource_close_chunk(list);
}

// What is on the shelves is charged to one keyframe, and to the next when that one goes.
static void add_keyframe(resource_capture *capture) {
    const gft_resource_progress progress = resource_progress();
    capture->serial = ++cache->keyframes_taken;
    capture->edit_position = cache->edit_position;
    capture->counts = (resource_counts){progress.done, progress.total, progress.running};
    capture->cost = cache->shelved_bytes > cache->charged_bytes
                        ? cache->shelved_bytes - cache->charged_bytes
                        : 0;
    cache->charged_bytes += capture->cost;
    gft_capture->add_cost(capture->cost);
    cache->keyframes.items[cache->keyframes.count++] =
        (resource_keyframe){capture->serial, capture->edit_position};
}

bool resource_take_capture(void *value) {
    resource_capture *capture = value;
    const bool is_keyframe = gft_capture->context()->kind == GFT_CAPTURE_KEYFRAME;
    resource_listing *listing = is_keyframe ? &cache->for_keyframes : &cache->for_snapshots;
    if (!add_listing(listing, is_keyframe) ||
        (is_keyframe &&
         !(add_loading(capture) && add_embedded(capture) &&
           gft_array_reserve(&cache->keyframes, (size_t)cache->keyframes.count + 1)))) {
        return false;
    }
    uint32_t *sharers = gft_map_put(&cache->listed_by, gft_handle_key(listing->entries));
    if (!sharers) {
        return false;
    }
    capture->run = cache->run;
    capture->entries = listing->entries;
    capture->references = listing->references;
    if (is_keyframe) {
        add_keyframe(capture);
    }
    if (++*sharers == 1) {
        keep_listed(capture, true);
    }
    return true;
}

void resource_release_capture(const void *value) {
    const resource_capture *capture = value;
    uint32_t *sharers = gft_map_get(&cache->listed_by, gft_handle_key(capture->entries));
    if (capture->run != cache->run || !sharers) {
        return;
    }
    if (--*sharers == 0) {
        gft_map_remove(&cache->listed_by, gft_handle_key(capture->entries));
        keep_listed(capture, false);
        if (!capture->serial) {
            resource_request_sweep();
        }
    }
    for (uint32_t i = 0; capture->serial && i < cache->keyframes.count; i++) {
        if (cache->keyframes.items[i].serial == capture->serial) {
            gft_array_remove(&cache->keyframes, i);
            cache->charged_bytes -= capture->cost;
            cache->needs_tidying |= i == 0;
            resource_forget_old_edits();
        }
    }
}
