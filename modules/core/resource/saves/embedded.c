// Writes the resources that a save needs, each as a record after those that it uses.
#include "saves.h"

#include "../loading/stages.h"
#include "../paths/portable.h"
#include "package.h"

#include <graft/base64.h>
#include <graft/types.h>

typedef struct embedding {
    gft_json_writer *writer;
    GFT_MAP(bool) visited; // by handle: whether it has a record
    gft_error *error;
} embedding;

void resource_begin_embedding(void) {
    gft_types->release(gft_type_of(resource_mentions), &cache->mentions, 1);
    cache->mentions = (resource_mentions){.round = 1};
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
    return (name.text && resource_package_gather(handle, package, &cause)) ||
           gft_fail(error, "cannot embed %s: %s", resource_entry_of(handle)->path.text,
                    cause.message);
}

// Even a file in the content may use a resource in memory.
static void mention_uses(gft_handle handle) {
    const resource_entry *entry = resource_entry_of(handle);
    gft_handle used;
    for (uint32_t slot = 0; resource_next_use(&entry->current, &slot, &used);) {
        if (!gft_same(resource_entry_of(used)->outer, handle)) {
            resource_mention(used);
        }
    }
}

static bool visit_mentions(embedding *work, uint32_t first);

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
    const uint32_t first = cache->mentions.list.count;
    cache->mentions.round++;
    resource_package package = {0};
    bool written = gather(handle, &package, work->error);
    mention_uses(handle);
    written = written && visit_mentions(work, first) &&
              (!package.present || write_record(work, handle, &package));
    resource_free_package(&package);
    return written;
}

static bool visit_mentions(embedding *work, uint32_t first) {
    bool written = !cache->mentions.incomplete || gft_fail(work->error, "out of memory");
    for (uint32_t i = first; written && i < cache->mentions.list.count; i++) {
        written = visit(work, cache->mentions.list.items[i]);
    }
    cache->mentions.list.count = first;
    return written;
}

bool resource_write_embedded(gft_json_writer *writer, const char *key, gft_error *error) {
    embedding work = {.writer = writer, .error = error};
    bool written = !cache->mentions.incomplete || gft_fail(error, "out of memory");
    if (written && cache->mentions.list.count) {
        gft_json->begin_array(writer, key);
        written = visit_mentions(&work, 0);
        gft_json->end(writer);
    }
    cache->embedding = false;
    gft_map_free(&work.visited);
    gft_types->release(gft_type_of(resource_mentions), &cache->mentions, 1);
    return written;
}
