// Adds, finds and frees the entries.
#include "cache.h"

#include <graft/memory.h>
#include <graft/types.h>
#include <graft/watch.h>

bool resource_next_use(const resource_version *version, uint32_t *slot, gft_handle *used) {
    while (*slot < version->uses.capacity) {
        const uint32_t at = (*slot)++;
        if (gft_map_used(&version->uses, at)) {
            *used = version->uses.items[at];
            return true;
        }
    }
    return false;
}

uint64_t resource_key_of(const gft_name *places, uint32_t count) {
    uint64_t key = 0;
    for (uint32_t i = 0; i < count; i++) {
        key = gft_hash_add(key, gft_name_key(places[i]));
    }
    return key;
}

static uint64_t typed_key(const gft_type *type, uint64_t key) {
    return gft_hash_add(gft_hash_mix(resource_type_key(type)), key);
}

gft_handle resource_find(const gft_type *type, uint64_t key) {
    const gft_handle *found = gft_map_get(&cache->by_key, typed_key(type, key));
    return found ? *found : (gft_handle){0};
}

static void remove_key(gft_handle handle, const gft_type *type, uint64_t key) {
    if (gft_same(resource_find(type, key), handle)) {
        gft_map_remove(&cache->by_key, typed_key(type, key));
    }
}

static void put_key(gft_handle handle, uint64_t key) {
    gft_handle *slot = gft_map_put(&cache->by_key, typed_key(resource_entry_of(handle)->type, key));
    if (slot) {
        *slot = handle;
    }
}

// If another entry had the key, that one lives on for its holders but is not found by it again.
void resource_add_key(gft_handle handle, uint64_t key) {
    resource_entry *entry = resource_entry_of(handle);
    bool known = false;
    for (uint32_t i = 0; i < entry->keys.count; i++) {
        known |= entry->keys.items[i] == key;
    }
    if (known || gft_array_push(&entry->keys, key)) {
        put_key(handle, key);
    }
}

void resource_set_file(gft_handle handle, gft_name path, resource_file_info seen,
                       gft_name real_file) {
    resource_entry *entry = resource_entry_of(handle);
    gft_platform->lock(cache->lock);
    entry->path = path;
    gft_platform->unlock(cache->lock);
    cache->move_count += entry->real_file.text && (entry->real_file.text != real_file.text ||
                                                   entry->file.text != seen.file.text);
    entry->file = seen.file;
    entry->portable_name = (gft_name){0};
    entry->real_file = real_file;
    resource_add_key(handle, resource_key_of(&seen.file, 1));
    resource_add_key(handle, resource_key_of(&real_file, 1));
    remove_key(handle, entry->type, entry->fingerprint_key);
    entry->fingerprint_key = seen.fingerprint;
    put_key(handle, seen.fingerprint);
}

static void remove_all_keys(gft_handle handle, const resource_entry *entry) {
    remove_key(handle, entry->type, entry->fingerprint_key);
    for (uint32_t i = 0; i < entry->keys.count; i++) {
        remove_key(handle, entry->type, entry->keys.items[i]);
    }
}

void resource_set_type(gft_handle handle, const gft_type *type) {
    resource_entry *entry = resource_entry_of(handle);
    remove_all_keys(handle, entry);
    entry->type = type;
    if (entry->fingerprint_key) {
        put_key(handle, entry->fingerprint_key);
    }
    for (uint32_t i = 0; i < entry->keys.count; i++) {
        put_key(handle, entry->keys.items[i]);
    }
}

gft_handle resource_add(const gft_type *type, const char *path, const gft_name *places,
                        uint32_t count) {
    resource_entry entry = {.type = type,
                            .path = gft_names->intern(path),
                            .file = places[0],
                            .state = GFT_RESOURCE_LOADING,
                            .made_at_start = !cache->started};
    entry.places.list.allocator = entry.keys.allocator = entry.module_refs.allocator = cache->heap;
    if (!entry.path.text || !gft_array_resize(&entry.places.list, count)) {
        return (gft_handle){0};
    }
    memcpy(entry.places.list.items, places, count * sizeof *places);
    gft_platform->lock(cache->lock);
    const gft_handle handle = gft_table_add(&cache->entries);
    if (!gft_is_null(handle)) {
        *resource_entry_of(handle) = entry;
    }
    gft_platform->unlock(cache->lock);
    if (gft_is_null(handle)) {
        gft_array_free(&entry.places.list);
    } else {
        resource_add_key(handle, resource_key_of(places, count));
    }
    return handle;
}

void resource_add_tombstone(gft_handle handle, const resource_entry *entry) {
    resource_tombstone *tombstone = gft_map_put(&cache->tombstones, handle.index);
    if (tombstone) {
        *tombstone = (resource_tombstone){handle, entry->path, entry->last_holder,
                                          entry->portable_name, false};
    }
}

// An unused slot is left all zero, so that loops over every slot find nothing to do in it.
bool resource_remove(gft_handle handle, bool forced) {
    gft_platform->lock(cache->lock);
    resource_entry entry = *resource_entry_of(handle);
    const bool goes = forced || entry.module_refs.count == 0;
    if (goes) {
        *resource_entry_of(handle) = (resource_entry){0};
        gft_table_remove(&cache->entries, handle);
        cache->revision++;
        resource_add_tombstone(handle, &entry);
    }
    gft_platform->unlock(cache->lock);
    if (goes) {
        gft_log_debug("Freed %s", entry.path.text);
        remove_all_keys(handle, &entry);
        resource_count_done(&entry);
        resource_free_version(&entry.current, entry.path);
        resource_free_sources(&entry.sources);
        resource_free_package(&entry.package);
        gft_array_free(&entry.places.list);
        gft_array_free(&entry.keys);
        gft_array_free(&entry.shelf);
        gft_map_remove(&cache->embedded, gft_handle_key(handle));
        gft_array_free(&entry.module_refs);
    }
    return goes;
}

bool resource_next_entry(gft_handle *at) {
    for (uint32_t slot = gft_is_null(*at) ? 0 : at->index + 1; slot < cache->entries.capacity;
         slot++) {
        if (gft_table_used(&cache->entries, slot)) {
            *at = gft_table_handle(&cache->entries, slot);
            return true;
        }
    }
    return false;
}

gft_handle resource_next(gft_handle previous) {
    while (resource_next_entry(&previous)) {
        if (!resource_entry_of(previous)->dormant) {
            return previous;
        }
    }
    return (gft_handle){0};
}

void resource_request_sweep(void) {
    gft_platform->lock(cache->lock);
    cache->needs_sweep = true;
    gft_platform->unlock(cache->lock);
}

void resource_enqueue(gft_handle handle, resource_trigger trigger) {
    while (resource_even_if_dormant(handle) && !gft_is_null(resource_entry_of(handle)->outer)) {
        handle = resource_entry_of(handle)->outer;
    }
    resource_entry *entry = resource_even_if_dormant(handle);
    const bool is_reload = trigger != RESOURCE_FIRST_REQUEST;
    if (!entry || (is_reload ? resource_is_in_memory(entry->file.text) : entry->dormant)) {
        return;
    }
    entry->asked_by_game = false;
    if (is_reload && (entry->dormant || resource_is_set_aside(entry) ||
                      (trigger == RESOURCE_FILE_CHANGED && resource_is_rerun()))) {
        entry->outdated = cache->has_outdated = true;
        return;
    }
    cache->changes++;
    if (!entry->queued && !gft_array_push(&cache->queue, handle)) {
        gft_log_error("Cannot load %s: out of memory", entry->path.text);
        return;
    }
    if (!entry->queued || (entry->trigger != RESOURCE_FIRST_REQUEST && entry->trigger < trigger)) {
        entry->trigger = trigger;
    }
    entry->queued = true;
    if (cache->loads_done == cache->loads_total) {
        cache->loads_done = cache->loads_total = 0;
    }
    cache->loads_total += !entry->counted;
    entry->counted = true;
}

void resource_count_done(resource_entry *entry) {
    cache->loads_done += entry->counted;
    entry->counted = false;
    cache->changes++;
}

void resource_drop_uses(resource_version *version, gft_name user) {
    gft_platform->lock(cache->lock);
    gft_handle use;
    for (uint32_t slot = 0; resource_next_use(version, &slot, &use);) {
        resource_entry *used = resource_at(use);
        if (used) {
            used->users--;
            used->last_holder = user;
            cache->needs_sweep = true;
        }
    }
    gft_platform->unlock(cache->lock);
    gft_map_free(&version->uses);
}

void resource_free_version(resource_version *version, gft_name user) {
    resource_drop_uses(version, user);
    gft_memory->destroy(version->allocator);
    *version = (resource_version){0};
}

void resource_free_sources(resource_sources *sources) {
    for (uint32_t i = 0; i < sources->watched.count; i++) {
        gft_watch->forget(sources->watched.items[i].text);
    }
    gft_array_free(&sources->watched);
    gft_array_free(&sources->files_read);
}

bool resource_package_bytes(resource_packaged_file *file, gft_bytes bytes, gft_error *error) {
    if (bytes.size > RESOURCE_MAX_EMBEDDED_BYTES) {
        return gft_fail(error, RESOURCE_TOO_LARGE_TO_EMBED);
    }
    if (!gft_array_resize(&file->bytes, bytes.size)) {
        return gft_fail(error, "out of memory");
    }
    if (bytes.size) {
        memcpy(file->bytes.items, bytes.data, bytes.size);
    }
    return true;
}

void resource_free_package(resource_package *package) {
    gft_types->release(gft_type_of(resource_package), package, 1);
    *package = (resource_package){0};
}
