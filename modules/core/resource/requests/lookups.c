// Remembers which entry a path led to, so that asking again needs no search of the disk. All is
// forgotten when a watched file changes, or an entry moves to another file.
#include "requests.h"

#include <graft/host.h>
#include <graft/watch.h>

// The content folders' names are interned, so their addresses tell when the set has changed them.
uint64_t resource_lookup_key(const resource_origin *origin, const gft_type *type,
                             const char *path) {
    uint64_t key = gft_hash_add(gft_hash_text(path), resource_type_key(type));
    const char *folder;
    for (uint32_t i = 0; (folder = gft_host->content_folder(i)); i++) {
        key = gft_hash_add(key, gft_name_key((gft_name){folder}));
    }
    return gft_hash_add(key, (origin->is_code ? 1u : 0u) | (origin->follow_outside ? 2u : 0u));
}

void resource_forget_lookups(void) {
    resource_lookups *lookups = &cache->lookups;
    for (uint32_t slot = 0; slot < lookups->watched.capacity; slot++) {
        if (gft_map_used(&lookups->watched, slot)) {
            gft_watch->forget(lookups->watched.items[slot].text);
        }
    }
    gft_map_free(&lookups->watched);
    gft_map_free(&lookups->handles);
}

static void forget_if_outdated(void) {
    const uint64_t now = cache->change_count + cache->move_count;
    if (cache->lookups.as_of != now) {
        cache->lookups.as_of = now;
        resource_forget_lookups();
    }
}

// With no type, an entry that has not loaded gives way to one of the same file that has.
gft_handle resource_recall_lookup(uint64_t key, const gft_type *type) {
    forget_if_outdated();
    const gft_handle *known = gft_map_get(&cache->lookups.handles, key);
    const resource_entry *entry = known ? resource_at(*known) : NULL;
    return entry && (type || entry->current.data) ? *known : (gft_handle){0};
}

// An entry's own load watches its places, as far as the one where its file is.
static bool is_watched_by(const resource_entry *entry, gft_name place) {
    for (uint32_t i = 0; i < entry->places.list.count; i++) {
        const gft_name own = entry->places.list.items[i];
        if (own.text == place.text || own.text == entry->file.text) {
            return own.text == place.text;
        }
    }
    return false;
}

// False if memory ran out, or the place is not as the search has just found it.
static bool watch_place(gft_name place, bool has_file) {
    gft_name *watched = gft_map_put(&cache->lookups.watched, gft_name_key(place));
    if (!watched || watched->text) {
        return watched != NULL;
    }
    *watched = place;
    gft_file file = {0};
    gft_error ignored;
    const bool found = gft_watch->read_file(place.text, cache->heap, &file, &ignored);
    gft_file_free(&file);
    return found == has_file;
}

// Has a change reported in each place that would make the search end differently.
static bool watch_search(const resource_entry *entry, const resource_paths *places, gft_name file) {
    if (resource_key_of(places->list.items, places->list.count) ==
        resource_key_of(entry->places.list.items, entry->places.list.count)) {
        return true;
    }
    // A file's former name is free for another file, which the very next request must find.
    if (!file.text) {
        return false;
    }
    for (uint32_t i = 0; i < places->list.count && !gft_host->options()->no_watch; i++) {
        const gft_name place = places->list.items[i];
        if (!is_watched_by(entry, place) && !watch_place(place, place.text == file.text)) {
            return false;
        }
        if (place.text == file.text) {
            break;
        }
    }
    return true;
}

void resource_remember_lookup(uint64_t key, gft_handle handle, const resource_paths *places,
                              gft_name file) {
    forget_if_outdated();
    gft_handle *known = watch_search(resource_entry_of(handle), places, file)
                            ? gft_map_put(&cache->lookups.handles, key)
                            : NULL;
    if (known) {
        *known = handle;
    }
}
