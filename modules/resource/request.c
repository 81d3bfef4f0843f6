// Finds or makes the entry for a path, gives the asker its reference, and loads it if it is new.
#include "request.h"

#include "commit.h"
#include "search.h"

#include <graft/platform.h>

// With no type, the file's entry is whichever one a loader has taken.
static gft_handle find_file(const gft_type *type, gft_name file) {
    for (uint32_t i = 0; !type && i < resource_loaders().count; i++) {
        const gft_type *served = resource_loader_type(resource_loaders().items[i]);
        const gft_handle handle = resource_find(served, &file, 1);
        const resource_entry *entry = resource_at(handle);
        if (entry && (entry->current.data || !entry->lacks_loader)) {
            return handle;
        }
    }
    return resource_find(type, &file, 1);
}

// Narrows the places down to the file, if there is one, and returns the entry they already have.
static gft_handle find_among(const gft_type *type, resource_paths *places) {
    const gft_handle awaited = resource_find(type, places->list.items, places->list.count);
    for (uint32_t i = 0; gft_is_null(awaited) && i < places->list.count; i++) {
        const gft_name place = places->list.items[i];
        const gft_handle handle = find_file(type, place);
        const resource_entry *entry = resource_at(handle);
        if ((entry && entry->current.data) ||
            gft_platform->entry_kind(place.text) != GFT_ENTRY_MISSING) {
            places->list.items[0] = place;
            places->list.count = 1;
            return handle;
        }
    }
    return awaited;
}

static gft_handle find_or_add(resource_origin origin, const gft_type *type, const char *path,
                              bool *is_new, gft_error *error) {
    resource_paths places = {0};
    gft_handle handle = {0};
    if (resource_search(origin, path, &places, error)) {
        handle = find_among(type, &places);
        *is_new = gft_is_null(handle);
    }
    if (*is_new) {
        // A file that may yet appear in several places goes by the name it was asked for.
        const char *file = places.list.items[0].text;
        handle = resource_add(type, places.list.count > 1 ? path : resource_shown_path(file),
                              places.list.items, places.list.count);
        if (gft_is_null(handle)) {
            gft_fail(error, "out of memory");
        } else {
            cache->entries.items[handle.index].own_folder = resource_own_folder(origin, path, file);
        }
    }
    gft_array_free(&places.list);
    return handle;
}

// A saved file is loaded now and not in its turn, so that its user never meets the outdated one.
static void bring_up_to_date(gft_handle handle, bool is_new) {
    if (is_new) {
        resource_load_now(handle, RESOURCE_FIRST_REQUEST);
    } else if (cache->entries.items[handle.index].file_changed) {
        resource_load_now(handle, RESOURCE_FILE_CHANGED);
    }
}

static gft_handle request_for_caller(resource_origin origin, const gft_type *type, const char *path,
                                     gft_error *error) {
    bool is_new = false;
    const gft_handle handle = find_or_add(origin, type, path, &is_new, error);
    if (gft_is_null(handle)) {
        return handle;
    }
    bring_up_to_date(handle, is_new);
    if (!resource_hold(handle, gft_host->caller())) {
        gft_fail(error, "out of memory");
        return (gft_handle){0};
    }
    return handle;
}

// What a resource uses: while its loader runs, that is what the run has named so far.
static resource_version *version_of(gft_handle holder) {
    resource_entry *entry = &cache->entries.items[holder.index];
    return entry->run ? &entry->run->version : &entry->current;
}

static bool leads_to(gft_handle from, gft_handle holder, gft_error *chain);

static bool any_use_leads_to(const resource_version *version, gft_handle holder, gft_error *chain) {
    for (uint32_t slot = 0; slot < version->uses.capacity; slot++) {
        if (gft_map_used(&version->uses, slot) &&
            leads_to(version->uses.items[slot], holder, chain)) {
            return true;
        }
    }
    return false;
}

// Whether `from` uses `holder`, however indirectly. If so, the way is added before `chain`.
static bool leads_to(gft_handle from, gft_handle holder, gft_error *chain) {
    resource_entry *entry = &cache->entries.items[from.index];
    if (entry->visit == cache->visit) {
        return false;
    }
    entry->visit = cache->visit;
    // While a loader runs, either version may be the one that stays.
    if (!gft_same(from, holder) && !any_use_leads_to(&entry->current, holder, chain) &&
        !(entry->run && any_use_leads_to(&entry->run->version, holder, chain))) {
        return false;
    }
    gft_fail(chain, " -> %s%s", entry->path.text, chain->message);
    // The cycle may be broken in any of its files, and the holder is then to be loaded again.
    resource_run *run = cache->entries.items[holder.index].run;
    if (run && !entry->embedded) {
        resource_watch_also(run, entry->places.list.items[0]);
    }
    return true;
}

static bool add_use(gft_handle holder, uint64_t key, gft_handle used, gft_error *error) {
    gft_error chain = {""};
    cache->visit++;
    if (leads_to(used, holder, &chain)) {
        return gft_fail(error, "resources may not use each other in a cycle: %s%s",
                        cache->entries.items[holder.index].path.text, chain.message);
    }
    gft_handle *use = gft_map_put(&version_of(holder)->uses, key);
    if (!use) {
        return gft_fail(error, "out of memory");
    }
    *use = used;
    cache->entries.items[used.index].references++;
    return true;
}

static uint64_t use_key(const gft_type *type, const char *path) {
    return gft_hash_add(gft_hash_text(type ? type->name : ""), gft_hash_text(path ? path : ""));
}

// A scene names one model thousands of times, and only the first of them is searched for.
static gft_handle request_for(gft_handle holder, const gft_type *type, const char *path,
                              gft_error *error) {
    if (!resource_at(holder)) {
        return request_for_caller((resource_origin){0}, type, path, error);
    }
    const uint64_t key = use_key(type, path);
    const gft_handle *known = gft_map_get(&version_of(holder)->uses, key);
    if (known) {
        return *known;
    }
    bool is_new = false;
    const gft_handle handle = find_or_add(resource_origin_in(holder), type, path, &is_new, error);
    if (gft_is_null(handle)) {
        return handle;
    }
    // An outdated version may use the holder although the saved one does not, so that loads first.
    // A new entry is linked first, so that a cycle through it is found while it loads.
    bring_up_to_date(handle, false);
    if (!add_use(holder, key, handle, error)) {
        return (gft_handle){0};
    }
    bring_up_to_date(handle, is_new);
    if (!cache->entries.items[holder.index].run) {
        resource_gather_warnings(holder);
    }
    return handle;
}

gft_handle resource_load(const gft_type *type, const char *path) {
    gft_error error;
    const gft_handle handle =
        request_for_caller((resource_origin){.is_code = true}, type, path, &error);
    if (gft_is_null(handle)) {
        resource_report_failure(path ? path : "", NULL, error.message);
    }
    return handle;
}

gft_handle resource_depend(gft_load *load, const gft_type *type, const char *path) {
    gft_error error;
    const gft_handle handle = request_for(load->resource, type, path, &error);
    if (gft_is_null(handle)) {
        resource_warn(load, error.message);
    }
    return handle;
}

// The entry keeps its handle from one load of the outer file to the next.
static gft_handle find_or_add_embedded(gft_handle outer, const gft_type *type, const char *label) {
    const resource_origin origin = resource_origin_in(outer);
    gft_path text;
    if (!origin.file || snprintf(text.text, sizeof text.text, "%s#%s", origin.file, label) >=
                            (int)sizeof text.text) {
        return (gft_handle){0};
    }
    const gft_name place = gft_names->intern(text.text);
    gft_handle handle = place.text ? find_file(type, place) : (gft_handle){0};
    if (place.text && gft_is_null(handle)) {
        handle = resource_add(type, resource_shown_path(text.text), &place, 1);
    }
    resource_entry *entry = resource_at(handle);
    if (entry) {
        entry->embedded = true;
        entry->own_folder = origin.own_folder;
    }
    return handle;
}

gft_handle resource_embed(gft_load *load, const gft_type *type, const char *label,
                          gft_bytes bytes) {
    resource_run *outer = resource_run_of(load);
    const gft_handle handle = find_or_add_embedded(load->resource, type, label);
    const uint64_t key = gft_handle_key(handle);
    if (gft_map_get(&outer->version.uses, key)) {
        return handle;
    }
    resource_run *run = gft_new(load->scratch, resource_run, 1);
    uint8_t *terminated = gft_new(load->scratch, uint8_t, bytes.size + 1);
    if (gft_is_null(handle) || !run || !terminated || !add_use(load->resource, key, handle, NULL)) {
        gft_error warning;
        gft_fail(&warning, "there is no room for the embedded file \"%s\"", label);
        resource_warn(load, warning.message);
        return (gft_handle){0};
    }
    if (bytes.size) {
        memcpy(terminated, bytes.data, bytes.size);
    }
    const bool opened = resource_open_run(run, handle);
    run->parent = outer;
    run->next_embedded = outer->first_embedded;
    outer->first_embedded = run;
    if (opened) {
        resource_decode(run, (gft_bytes){terminated, bytes.size});
    }
    gft_free(load->scratch, terminated, bytes.size + 1);
    return handle;
}

static bool read_handle(const gft_json_reader *reader, const gft_type *type, const char *text,
                        gft_handle *handle, gft_error *error) {
    gft_json_reader copy;
    gft_desc_copy(&copy, sizeof copy, reader);
    *handle = request_for(copy.holder, type, text, error);
    return !gft_is_null(*handle);
}

static bool write_handle(const gft_type *type, gft_handle handle, char *text, size_t capacity) {
    (void)type;
    const resource_entry *entry = resource_at(handle);
    return entry && (size_t)snprintf(text, capacity, "%s", entry->path.text) < capacity;
}

const gft_json_codec resource_codec = {
    .size = sizeof(gft_json_codec),
    .family = "resource",
    .read = read_handle,
    .write = write_handle,
};
