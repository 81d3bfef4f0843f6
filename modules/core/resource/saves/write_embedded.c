// Writes the resources that a save needs, each as a record after those that it uses. A record holds
// the resource's files wherever they can be had, since any loader can read those. Only data that a
// function made, or whose files have gone, needs its type's packer.
#include "saves.h"

#include <graft/base64.h>
#include <graft/types.h>

static bool copy_file(resource_packaged_file *copy, gft_name path, gft_error *error) {
    gft_file file = {0};
    const bool copied = gft_platform->read_file(path.text, (gft_allocator){0}, &file, error) &&
                        resource_package_bytes(copy, gft_file_bytes(file), error);
    gft_file_free(&file);
    return copied;
}

// Copies the resource's file and the others that it read, except those in the content folders.
static bool gather_files(const resource_entry *entry, resource_package *package, gft_error *error) {
    if (entry->state != GFT_RESOURCE_READY) {
        return gft_fail(error, "its file is broken or gone; fix it, or stop using it");
    }
    bool gathered = copy_file(&package->own, entry->file, error);
    for (uint32_t i = 0; gathered && i < entry->sources.files_read.count; i++) {
        const resource_file_info seen = entry->sources.files_read.items[i];
        if (!seen.asked_as.text ||
            !gft_path_root(resource_display_path(&(resource_origin){0}, seen.file.text))) {
            continue;
        }
        const resource_packaged_file file = {
            .asked = resource_portable_path(entry, seen.asked_as.text),
            .found = resource_portable_path(entry, seen.file.text)};
        gathered = (gft_array_push(&package->files, file) || gft_fail(error, "out of memory")) &&
                   copy_file(&gft_array_last(&package->files), seen.file, error);
    }
    package->present = gathered;
    return gathered;
}

static bool add_use(resource_package *package, uint64_t key, gft_handle used) {
    const gft_type *type = resource_entry_of(used)->type;
    const resource_named_use use = {key, resource_portable_name(used), {type ? type->name : NULL}};
    return use.name.text && gft_array_push(&package->uses, use);
}

// What lies within the resource's own file comes with it.
static bool gather_uses(gft_handle handle, resource_package *package) {
    const resource_version *version = &resource_entry_of(handle)->current;
    bool gathered = true;
    gft_handle used;
    package->uses.count = 0;
    for (uint32_t slot = 0; gathered && resource_next_use(version, &slot, &used);) {
        gathered = gft_same(resource_entry_of(used)->outer, handle) ||
                   add_use(package, version->uses.keys[slot - 1], used);
    }
    return gathered;
}

// Packed data names its uses itself. They are listed, with no key, for a run that cannot unpack it.
static bool gather_packed(gft_handle handle, resource_package *package, gft_error *error) {
    const uint32_t first = cache->embed_list.list.count;
    bool gathered = resource_pack(handle, package, error);
    for (uint32_t i = first; gathered && i < cache->embed_list.list.count; i++) {
        gathered = add_use(package, 0, cache->embed_list.list.items[i]) ||
                   gft_fail(error, "out of memory");
    }
    return gathered;
}

// For a package that no module in this run can load, so that the next save has all of it.
static void list_packaged_uses(const resource_package *package) {
    for (uint32_t i = 0; i < package->uses.count; i++) {
        const resource_named_use use = package->uses.items[i];
        const gft_handle used =
            resource_find(&(gft_type){.name = use.type.text}, resource_key_of(&use.name, 1));
        if (resource_at(used)) {
            resource_list_for_embedding(used);
        }
    }
}

static void warn_of_unpackable(const resource_entry *entry) {
    if (!entry->made_at_start) {
        gft_log_warning("%s is saved by its name alone, since a function made it and no gft_packer "
                        "serves %s; register one, or create it again when the save is opened",
                        entry->path.text, entry->type->name);
    }
}

// Fills an empty package for a resource that is to be embedded, and lists any resources that its
// data or its package name. It is not `present` if there is nothing to embed. Either way the
// package is to be freed.
static bool gather_package(gft_handle handle, resource_package *package, gft_error *error) {
    const resource_entry *entry = resource_entry_of(handle);
    const gft_type *kind = gft_type_of(resource_package);
    const bool is_file = !resource_is_in_memory(entry->file.text);
    if (entry->package.present && !gft_types->convert(kind, package, kind, &entry->package, 1)) {
        *package = (resource_package){0};
        return gft_fail(error, "out of memory");
    }
    if (!entry->current.data) {
        list_packaged_uses(package);
        return true;
    }
    if (package->present || (is_file && gather_files(entry, package, error))) {
        return gather_uses(handle, package) || gft_fail(error, "out of memory");
    }
    resource_free_package(package);
    if (resource_has_packer(entry->type)) {
        return gather_packed(handle, package, error);
    }
    if (!is_file) {
        warn_of_unpackable(entry);
    }
    return !is_file;
}

typedef struct embedding {
    gft_json_writer *writer;
    GFT_MAP(bool) visited; // by handle: whether it has a record
    gft_error *error;
} embedding;

void resource_begin_embedding(void) {
    gft_types->release(gft_type_of(resource_embed_list), &cache->embed_list, 1);
    cache->embed_list = (resource_embed_list){.round = 1};
    cache->embedding = true;
}

static bool write_data(gft_json_writer *writer, const resource_packaged_file *file) {
    const size_t size = gft_base64_size(file->bytes.count);
    char *text = gft_new((gft_allocator){0}, char, size);
    if (!text) {
        return false;
    }
    gft_base64_encode((gft_bytes){file->bytes.items, file->bytes.count}, text);
    gft_json->write_text(writer, "data", text);
    gft_delete((gft_allocator){0}, text, size);
    return true;
}

static bool write_package(gft_json_writer *writer, const resource_package *package) {
    gft_json->write(writer, "packed", gft_type_of(bool), &package->packed);
    gft_json->write_text(writer, "loader", package->loader.text);
    bool written = write_data(writer, &package->own);
    gft_json->begin_array(writer, "files");
    for (uint32_t i = 0; written && i < package->files.count; i++) {
        gft_json->begin_object(writer, NULL);
        gft_json->write_text(writer, "asked", package->files.items[i].asked.text);
        gft_json->write_text(writer, "found", package->files.items[i].found.text);
        written = write_data(writer, &package->files.items[i]);
        gft_json->end(writer);
    }
    gft_json->end(writer);
    gft_json->begin_array(writer, "uses");
    for (uint32_t i = 0; i < package->uses.count; i++) {
        gft_json->write(writer, NULL, gft_type_of(resource_named_use), &package->uses.items[i]);
    }
    gft_json->end(writer);
    return written;
}

// The resource has been visited.
static bool write_record(embedding *work, gft_handle handle, const resource_package *package) {
    const gft_type *type = resource_entry_of(handle)->type;
    const gft_name name = resource_portable_name(handle);
    bool *has_record = gft_map_get(&work->visited, gft_handle_key(handle));
    if (!has_record || *has_record) {
        return true;
    }
    *has_record = true;
    gft_json->begin_object(work->writer, NULL);
    gft_json->write_text(work->writer, "name", name.text);
    gft_json->write_text(work->writer, "type", type ? type->name : NULL);
    const bool written = name.text && (!package || write_package(work->writer, package));
    gft_json->end(work->writer);
    return written || gft_fail(work->error, "out of memory");
}

static bool gather(gft_handle handle, resource_package *package, gft_error *error) {
    const gft_name name = resource_portable_name(handle);
    gft_error cause = {"its name is too long, or memory ran out"};
    if (name.text &&
        (!resource_is_in_memory(name.text) || resource_at(resource_entry_of(handle)->outer))) {
        return true;
    }
    resource_complete(handle, RESOURCE_BLOCKING);
    return (name.text && gather_package(handle, package, &cause)) ||
           gft_fail(error, "cannot embed %s: %s", resource_entry_of(handle)->path.text,
                    cause.message);
}

// Even a file in a content folder may use a resource in memory.
static void list_uses(gft_handle handle) {
    const resource_entry *entry = resource_entry_of(handle);
    gft_handle used;
    for (uint32_t slot = 0; resource_next_use(&entry->current, &slot, &used);) {
        if (!gft_same(resource_entry_of(used)->outer, handle)) {
            resource_list_for_embedding(used);
        }
    }
}

static bool visit_listed(embedding *work, uint32_t first);

static bool visit(embedding *work, gft_handle handle) {
    if (gft_map_get(&work->visited, gft_handle_key(handle))) {
        return true;
    }
    if (!gft_map_put(&work->visited, gft_handle_key(handle))) {
        return gft_fail(work->error, "out of memory");
    }
    const gft_handle outer = resource_entry_of(handle)->outer;
    if (resource_at(outer)) {
        return visit(work, outer) && write_record(work, outer, NULL);
    }
    const uint32_t first = cache->embed_list.list.count;
    cache->embed_list.round++;
    resource_package package = {0};
    bool written = gather(handle, &package, work->error);
    list_uses(handle);
    written = written && visit_listed(work, first) &&
              (!package.present || write_record(work, handle, &package));
    resource_free_package(&package);
    return written;
}

static bool visit_listed(embedding *work, uint32_t first) {
    bool written = !cache->embed_list.incomplete || gft_fail(work->error, "out of memory");
    for (uint32_t i = first; written && i < cache->embed_list.list.count; i++) {
        written = visit(work, cache->embed_list.list.items[i]);
    }
    cache->embed_list.list.count = first;
    return written;
}

bool resource_write_embedded(gft_json_writer *writer, const char *key, gft_error *error) {
    embedding work = {.writer = writer, .error = error};
    bool written = !cache->embed_list.incomplete || gft_fail(error, "out of memory");
    if (written && cache->embed_list.list.count) {
        gft_json->begin_array(writer, key);
        written = visit_listed(&work, 0);
        gft_json->end(writer);
    }
    cache->embedding = false;
    gft_map_free(&work.visited);
    gft_types->release(gft_type_of(resource_embed_list), &cache->embed_list, 1);
    return written;
}
