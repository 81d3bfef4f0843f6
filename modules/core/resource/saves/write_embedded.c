// A package is of files wherever they can be had, since any loader can read those. Only data that a
// function made, or whose files have gone, needs its type's packer.
#include "package.h"

#include "../loading/loading.h"
#include "../paths/portable.h"
#include "packers.h"

#include <graft/types.h>

static bool copy_bytes(resource_packaged_file *file, gft_bytes bytes, gft_error *error) {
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

bool resource_package_given(const gft_type *type, gft_bytes bytes, gft_load_fn make,
                            resource_package *package) {
    const gft_registration loader = make ? resource_loader_of(type, make) : (gft_registration){0};
    *package = (resource_package){0};
    if ((make && gft_is_null(loader)) || bytes.size > RESOURCE_MAX_EMBEDDED_BYTES) {
        return true;
    }
    package->present = true;
    package->loader = gft_names->intern(gft_registry->name(loader));
    return copy_bytes(&package->own, bytes, NULL);
}

static bool copy_file(resource_packaged_file *copy, gft_name path, gft_error *error) {
    gft_file file = {0};
    const bool copied = gft_platform->read_file(path.text, (gft_allocator){0}, &file, error) &&
                        copy_bytes(copy, gft_file_bytes(file), error);
    gft_file_free(&file);
    return copied;
}

// Those in the content folders are left to be found there.
static bool gather_files(const resource_entry *entry, resource_package *package, gft_error *error) {
    if (entry->state != GFT_RESOURCE_READY) {
        return gft_fail(error, "its file is broken or gone; mend it, or stop using it");
    }
    bool gathered = copy_file(&package->own, entry->file, error);
    for (uint32_t i = 0; gathered && i < entry->sources.sightings.count; i++) {
        const resource_sighting seen = entry->sources.sightings.items[i];
        if (!seen.spelling.text ||
            !gft_path_root(resource_shown_path(&(resource_origin){0}, seen.file.text))) {
            continue;
        }
        const resource_packaged_file file = {
            .asked = resource_portable_path(entry, seen.spelling.text),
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
    const uint32_t first = cache->mentions.list.count;
    bool gathered = resource_pack(handle, package, error);
    for (uint32_t i = first; gathered && i < cache->mentions.list.count; i++) {
        gathered =
            add_use(package, 0, cache->mentions.list.items[i]) || gft_fail(error, "out of memory");
    }
    return gathered;
}

// For a package that no module in this run can load, so that the next save has all of it.
static void mention_packaged_uses(const resource_package *package) {
    for (uint32_t i = 0; i < package->uses.count; i++) {
        const resource_named_use use = package->uses.items[i];
        const gft_handle used =
            resource_find(&(gft_type){.name = use.type.text}, resource_key_of(&use.name, 1));
        if (resource_at(used)) {
            resource_mention(used);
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

bool resource_package_gather(gft_handle handle, resource_package *package, gft_error *error) {
    const resource_entry *entry = resource_entry_of(handle);
    const gft_type *kind = gft_type_of(resource_package);
    const bool is_file = !resource_is_in_memory(entry->file.text);
    if (entry->package.present && !gft_types->convert(kind, package, kind, &entry->package, 1)) {
        *package = (resource_package){0};
        return gft_fail(error, "out of memory");
    }
    if (!entry->current.data) {
        mention_packaged_uses(package);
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

bool resource_read_packaged(const gft_load *load, const char *path, gft_bytes *bytes,
                            gft_name *found) {
    const resource_package *package = &resource_entry_of(load->resource)->package;
    for (uint32_t i = 0; path && i < package->files.count; i++) {
        const resource_packaged_file *file = &package->files.items[i];
        uint8_t *copy = strcmp(gft_name_text(file->asked), path) == 0
                            ? gft_new(load->scratch, uint8_t, (size_t)file->bytes.count + 1)
                            : NULL;
        if (!copy) {
            continue;
        }
        if (file->bytes.count) {
            memcpy(copy, file->bytes.items, file->bytes.count);
        }
        *bytes = (gft_bytes){copy, file->bytes.count};
        if (found) {
            *found = file->found;
        }
        return true;
    }
    return false;
}

const char *resource_packaged_use(gft_handle holder, uint64_t key) {
    const resource_entry *entry = resource_entry_of(holder);
    for (uint32_t i = 0; entry->run && entry->run->from_package && i < entry->package.uses.count;
         i++) {
        if (entry->package.uses.items[i].key == key) {
            return entry->package.uses.items[i].name.text;
        }
    }
    return NULL;
}
