// Keeps the entries, counts their references, and frees what is no longer held.
#include "cache.h"

#include <graft/memory.h>
#include <graft/watch.h>

static uint64_t key_of(const gft_type *type, const gft_name *places, uint32_t count) {
    uint64_t key = resource_type_key(type);
    for (uint32_t i = 0; i < count; i++) {
        key = gft_hash_add(key, gft_name_key(places[i]));
    }
    return key;
}

gft_handle resource_find(const gft_type *type, const gft_name *places, uint32_t count) {
    const gft_handle *found = gft_map_get(&cache->by_key, key_of(type, places, count));
    return found ? *found : (gft_handle){0};
}

static void unfile(gft_handle handle) {
    const uint64_t key = cache->entries.items[handle.index].key;
    const gft_handle *filed = gft_map_get(&cache->by_key, key);
    if (filed && gft_same(*filed, handle)) {
        gft_map_remove(&cache->by_key, key);
    }
}

// If another entry has the key already, this one lives on for its holders but is not found again.
void resource_refile(gft_handle handle) {
    unfile(handle);
    resource_entry *entry = &cache->entries.items[handle.index];
    entry->key = key_of(entry->type, entry->places.list.items, entry->places.list.count);
    gft_handle *filed = gft_map_put(&cache->by_key, entry->key);
    if (filed && gft_is_null(*filed)) {
        *filed = handle;
    }
}

gft_handle resource_add(const gft_type *type, const char *path, const gft_name *places,
                        uint32_t count) {
    resource_entry entry = {
        .type = type, .path = gft_names->intern(path), .state = GFT_RESOURCE_LOADING};
    if (!entry.path.text || count == 0 || !gft_array_resize(&entry.places.list, count)) {
        return (gft_handle){0};
    }
    memcpy(entry.places.list.items, places, count * sizeof *places);
    const gft_handle handle = gft_table_add(&cache->entries);
    if (gft_is_null(handle)) {
        gft_array_free(&entry.places.list);
        return handle;
    }
    cache->entries.items[handle.index] = entry;
    cache->has_unused = true;
    resource_refile(handle);
    return handle;
}

gft_handle resource_next(gft_handle previous) {
    for (uint32_t slot = gft_is_null(previous) ? 0 : previous.index + 1;
         slot < cache->entries.capacity; slot++) {
        if (gft_table_used(&cache->entries, slot)) {
            return gft_table_handle(&cache->entries, slot);
        }
    }
    return (gft_handle){0};
}

static void drop(resource_entry *entry, uint32_t references) {
    entry->references -= references;
    cache->has_unused |= entry->references == 0;
}

static resource_holding *holding_of(const resource_entry *entry, gft_module module) {
    for (uint32_t i = 0; i < entry->holdings.count; i++) {
        if (gft_same(entry->holdings.items[i].module, module)) {
            return &entry->holdings.items[i];
        }
    }
    return NULL;
}

bool resource_hold(gft_handle handle, gft_module module) {
    resource_entry *entry = &cache->entries.items[handle.index];
    resource_holding *holding = holding_of(entry, module);
    if (holding) {
        holding->count++;
    } else if (!gft_array_push(&entry->holdings, (resource_holding){module, 1})) {
        return false;
    }
    entry->references++;
    return true;
}

bool resource_let_go(gft_handle handle, gft_module module) {
    resource_entry *entry = &cache->entries.items[handle.index];
    resource_holding *holding = holding_of(entry, module);
    if (!holding || holding->count == 0) {
        return false;
    }
    holding->count--;
    drop(entry, 1);
    return true;
}

void resource_drop_departed_modules(void) {
    for (uint32_t slot = 0; slot < cache->entries.capacity; slot++) {
        resource_entry *entry = &cache->entries.items[slot];
        for (uint32_t i = entry->holdings.count; i-- > 0;) {
            if (!gft_host->module_name(entry->holdings.items[i].module)) {
                drop(entry, entry->holdings.items[i].count);
                gft_array_swap_remove(&entry->holdings, i);
            }
        }
    }
}

void resource_free_version(resource_version *version) {
    for (uint32_t slot = 0; slot < version->uses.capacity; slot++) {
        resource_entry *used =
            gft_map_used(&version->uses, slot) ? resource_at(version->uses.items[slot]) : NULL;
        if (used) {
            drop(used, 1);
        }
    }
    gft_map_free(&version->uses);
    gft_memory->destroy(version->allocator);
    *version = (resource_version){0};
}

void resource_forget(resource_paths *watched) {
    for (uint32_t i = 0; i < watched->list.count; i++) {
        gft_watch->forget(watched->list.items[i].text);
    }
    gft_array_free(&watched->list);
}

// An unused slot is left all zero, so that loops over every slot find nothing to do in it.
static void remove_entry(uint32_t slot) {
    const gft_handle handle = gft_table_handle(&cache->entries, slot);
    resource_entry *entry = &cache->entries.items[slot];
    unfile(handle);
    resource_free_version(&entry->current);
    resource_forget(&entry->watched);
    gft_array_free(&entry->places.list);
    gft_array_free(&entry->holdings);
    *entry = (resource_entry){0};
    gft_table_remove(&cache->entries, handle);
}

void resource_collect(void) {
    while (cache->retired.count) {
        resource_free_version(&gft_array_pop(&cache->retired));
    }
    // Freeing a resource can leave those that it used unheld.
    while (cache->has_unused) {
        cache->has_unused = false;
        for (uint32_t slot = 0; slot < cache->entries.capacity; slot++) {
            if (gft_table_used(&cache->entries, slot) && !cache->entries.items[slot].references) {
                remove_entry(slot);
            }
        }
    }
}

void resource_free_all(void) {
    resource_collect();
    for (uint32_t slot = 0; slot < cache->entries.capacity; slot++) {
        if (gft_table_used(&cache->entries, slot)) {
            remove_entry(slot);
        }
    }
    for (uint32_t slot = 0; slot < cache->placeholders.capacity; slot++) {
        if (gft_map_used(&cache->placeholders, slot)) {
            resource_free_version(&cache->placeholders.items[slot]);
        }
    }
}
