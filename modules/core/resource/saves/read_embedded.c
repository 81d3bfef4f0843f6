// Reads the records of a save's embedded resources, and makes the resources again.
#include "saves.h"

#include <graft/base64.h>
#include <graft/types.h>

// One with no "data" is in a content folder or a mount, and is listed for what lies within it.
GFT_STRUCT(resource_record_keys,
    (gft_name, name),
    (gft_name, type),
    (bool, packed),
    (gft_name, loader),
    (gft_json_value, data),
    (gft_json_value, files),
    (gft_json_value, uses));
GFT_STRUCT(resource_file_keys, (gft_name, asked), (gft_name, found), (gft_json_value, data));

typedef struct embedded_reader {
    gft_json_reader reader;
    bool replace;
    gft_error *error;
} embedded_reader;

static bool fail_at(const embedded_reader *from, gft_json_value node, const char *cause) {
    return gft_fail(from->error, "%s", cause) ||
           gft_json->locate(from->reader.document, node, from->error);
}

static bool read_data(const embedded_reader *from, gft_json_value node,
                      resource_packaged_file *file) {
    const char *text = gft_json->text(node);
    size_t size = text ? strlen(text) : 0;
    if (!gft_array_resize(&file->bytes, size / 4 * 3 + 3)) {
        return gft_fail(from->error, "out of memory");
    }
    if (!text || !gft_base64_decode(text, file->bytes.items, &size)) {
        return fail_at(from, node, "expected \"data\" in base64");
    }
    file->bytes.count = (uint32_t)size;
    return true;
}

// Even on failure, the package is to be freed.
static bool read_package(const embedded_reader *from, const resource_record_keys *keys,
                         resource_package *package) {
    *package = (resource_package){.present = true, .packed = keys->packed, .loader = keys->loader};
    bool read = read_data(from, keys->data, &package->own);
    for (gft_json_value node = gft_json->first(keys->files); read && node;
         node = gft_json->next(node)) {
        resource_file_keys file = {0};
        read = gft_json->read(&from->reader, node, gft_type_of(resource_file_keys), &file,
                              from->error) &&
               (gft_array_push(&package->files, (resource_packaged_file){.asked = file.asked,
                                                                         .found = file.found}) ||
                gft_fail(from->error, "out of memory")) &&
               read_data(from, file.data, &gft_array_last(&package->files));
    }
    for (gft_json_value node = gft_json->first(keys->uses); read && node;
         node = gft_json->next(node)) {
        resource_named_use use = {0};
        read = gft_json->read(&from->reader, node, gft_type_of(resource_named_use), &use,
                              from->error) &&
               (gft_array_push(&package->uses, use) || gft_fail(from->error, "out of memory"));
    }
    return read;
}

// Takes the package over, unless the former data stays. One that cannot be loaded in this run stays
// with its entry, for the next save.
static void make_from(gft_handle handle, resource_package *package) {
    resource_task *task = resource_begin_from_bytes(
        handle, (gft_bytes){package->own.bytes.items, package->own.bytes.count});
    if (!task) {
        return;
    }
    resource_entry *entry = resource_entry_of(handle);
    resource_package former = entry->package;
    const uint32_t former_version = entry->version;
    entry->package = *package;
    entry->made_in_read = cache->read_count;
    task->from_package = true;
    task->make = package->packed ? resource_unpack : NULL;
    task->loader = resource_loader_named(entry->type, package->loader);
    resource_advance(task, RESOURCE_BLOCKING);
    entry = resource_entry_of(handle);
    if (entry->state == GFT_RESOURCE_STALE) {
        entry->package = former;
        return;
    }
    if (entry->state == GFT_RESOURCE_READY && package->packed) {
        resource_free_package(&entry->package); // it can be packed again
    }
    entry->made_at_start = false;
    resource_retire_package(entry, former_version, &former);
    *package = (resource_package){0};
}

// Code may have loaded the very files that were embedded. Then those are used, and follow their
// edits.
void resource_prefer_loaded_files(void) {
    for (gft_handle at = resource_next((gft_handle){0}); !gft_is_null(at); at = resource_next(at)) {
        const resource_entry *entry = resource_entry_of(at);
        const gft_name portable = entry->current.data && gft_path_root(entry->path.text)
                                      ? resource_portable_name(at)
                                      : (gft_name){0};
        if (portable.text && resource_is_in_memory(portable.text)) {
            resource_add_key(at, resource_key_of(&portable, 1));
        }
    }
}

static bool read_packaged(const embedded_reader *from, const gft_type *type,
                          const resource_record_keys *keys) {
    const gft_handle handle =
        resource_find_or_add_in_memory(type, keys->name.text + strlen(RESOURCE_MEMORY_PREFIX));
    if (gft_is_null(handle) || (!from->replace && !resource_hold(handle))) {
        return gft_fail(from->error, "the name %.200s is too long, or memory ran out",
                        keys->name.text);
    }
    if (!from->replace && from->reader.lease) {
        resource_lease(handle);
    }
    const resource_entry *entry = resource_entry_of(handle);
    const bool is_due =
        resource_is_in_memory(entry->file.text) && gft_is_null(entry->outer) &&
        (from->replace ? entry->made_in_read != cache->read_count : !entry->current.data);
    resource_package package = {0};
    // The first pass checks them all, so that the second cannot refuse the file.
    const bool read = (from->replace && !is_due) || read_package(from, keys, &package);
    if (read && is_due) {
        make_from(handle, &package);
    }
    resource_free_package(&package);
    return read;
}

const gft_type *resource_type_named(gft_name name) {
    return gft_types->declare(&(gft_type_decl){.name = name.text,
                                               .kind = GFT_KIND_HANDLE,
                                               .size = sizeof(gft_handle),
                                               .alignment = _Alignof(gft_handle),
                                               .family = resource_codec.family});
}

static bool read_record(const embedded_reader *from, gft_json_value node) {
    resource_record_keys keys = {0};
    if (!gft_json->read(&from->reader, node, gft_type_of(resource_record_keys), &keys,
                        from->error)) {
        return false;
    }
    if (!keys.name.text || (keys.data && !resource_is_in_memory(keys.name.text))) {
        return fail_at(from, node,
                       "an embedded resource needs a \"name\" that begins with \"memory:\"");
    }
    const gft_type *type = keys.type.text ? resource_type_named(keys.type) : NULL;
    if (keys.type.text && !type) {
        return gft_fail(from->error, "out of memory");
    }
    if (keys.data || from->replace) {
        return !keys.data || read_packaged(from, type, &keys);
    }
    const gft_handle outer = resource_request_untrusted(type, keys.name.text, from->error);
    if (!gft_is_null(outer) && from->reader.lease) {
        resource_lease(outer);
    }
    return !gft_is_null(outer) || gft_json->locate(from->reader.document, node, from->error);
}

bool resource_read_embedded(const gft_json_reader *reader, gft_json_value array, bool replace,
                            gft_error *error) {
    gft_json_reader given;
    gft_desc_copy(gft_json_reader, &given, reader);
    const embedded_reader from = {
        {.struct_size = sizeof given, .document = given.document, .lease = given.lease},
        replace,
        error};
    if (!replace && gft_json->first(array)) {
        cache->read_count++;
        resource_prefer_loaded_files();
    }
    bool read = !array || gft_json->kind(array) == GFT_JSON_ARRAY ||
                fail_at(&from, array, "expected an array of resources");
    for (gft_json_value node = gft_json->first(array); read && node; node = gft_json->next(node)) {
        read = read_record(&from, node);
    }
    return read;
}
