// Finds and loads the resources that a capture from another process names. Its names are held to
// the rules for those in a save.
#include "captures.h"

static const gft_type *type_of(const resource_listed *listed) {
    return listed->type.text ? resource_type_named(listed->type) : NULL;
}

void resource_load_now(gft_handle handle) {
    resource_entry *entry = resource_entry_of(handle);
    if (entry->state == GFT_RESOURCE_LOADING) {
        entry->queued |= !entry->task;
        entry->trigger = RESOURCE_FIRST_REQUEST;
        resource_complete(handle, RESOURCE_BLOCKING);
    }
}

static gft_handle find_named(const gft_type *type, const char *name) {
    resource_identity found;
    gft_error error;
    if (!resource_identify(resource_origin_in((gft_handle){0}), type, name, &found, &error)) {
        resource_report_failure(name, NULL, error.message);
    }
    return found.handle;
}

static void load_named(const gft_type *type, const char *name) {
    const gft_handle handle = find_named(type, name);
    if (!gft_is_null(handle)) {
        resource_load_now(handle);
    }
}

// "FILE#label" leads to its resource only once FILE has loaded, which may be as several types.
static void load_outer(resource_chunk_values list, const char *name) {
    const resource_listed *listed = list.values;
    gft_path outer;
    (void)snprintf(outer.text, sizeof outer.text, "%.*s", (int)(strrchr(name, '#') - name), name);
    const gft_name wanted = gft_names->find(outer.text);
    bool is_listed = false;
    for (uint32_t i = 0; i < list.count; i++) {
        if (listed[i].name.text == wanted.text) {
            is_listed = true;
            load_named(type_of(&listed[i]), outer.text);
        }
    }
    if (!is_listed) {
        load_named(NULL, outer.text);
    }
}

gft_handle resource_find_listed(resource_chunk_values list, const resource_listed *listed) {
    const char *name = gft_name_text(listed->name);
    if (listed->is_inner && strchr(name, '#')) {
        load_outer(list, name);
    }
    return find_named(type_of(listed), name);
}

static void read_text(gft_chunk chunk, bool replace) {
    const resource_chunk_values text = resource_open_chunk(chunk, gft_type_of(uint8_t));
    gft_error error;
    gft_json_document *document =
        gft_json->parse((gft_bytes){text.values, text.count}, "a captured resource", &error);
    const gft_json_reader reader = {
        .struct_size = sizeof reader, .document = document, .lease = true};
    const gft_json_value array =
        document ? gft_json->member(gft_json->root(document), "resources") : NULL;
    if (!document || !resource_read_embedded(&reader, array, false, &error) ||
        (replace && !resource_read_embedded(&reader, array, true, &error))) {
        gft_log_error("%s", error.message);
    }
    gft_json->close(document);
    resource_close_chunk(text);
}

void resource_read_captured(const resource_capture *capture, bool replace) {
    resource_start();
    resource_prefer_loaded_files();
    for (uint32_t i = 0; i < capture->embedded.count; i++) {
        read_text(capture->embedded.items[i].text, replace);
    }
}

static const resource_listed *find_by_key(resource_chunk_values list, uint64_t key) {
    const resource_listed *listed = list.values;
    uint32_t low = 0;
    for (uint32_t high = list.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if ((uint32_t)listed[middle].key < (uint32_t)key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < list.count && listed[low].key == key ? &listed[low] : NULL;
}

// The handle is pinned for good, since nothing tells when a capture from a file is freed. The
// restoration loads it.
gft_handle resource_translate(const void *value, gft_handle handle) {
    const resource_capture *capture = value;
    const resource_chunk_values list =
        resource_open_chunk(capture->entries, gft_type_of(resource_listed));
    const resource_listed *listed = find_by_key(list, gft_handle_key(handle));
    if (!gft_same(cache->translating, capture->entries)) {
        cache->translating = capture->entries;
        resource_read_captured(capture, false);
    }
    const gft_handle found = listed ? resource_find_listed(list, listed) : (gft_handle){0};
    resource_close_chunk(list);
    if (!gft_is_null(found)) {
        resource_pin(found, 0);
        resource_entry_of(found)->translated = true;
        resource_request_sweep();
    }
    return found;
}
