// Names resources so that another process finds them. An outside file is named "memory:HASH/NAME",
// where HASH stands for the folder in which it may name other files. So relative paths between such
// files still hold, and a save does not tell where the user keeps things.
#include "paths.h"

#include <inttypes.h>

static bool format_outside(const resource_entry *entry, const char *path, char *text,
                           size_t capacity) {
    const char *below =
        entry->own_folder.text ? gft_path_below(entry->own_folder.text, path) : NULL;
    const uint64_t folder = gft_hash_text(below ? entry->own_folder.text : path);
    return (size_t)snprintf(text, capacity, RESOURCE_MEMORY_PREFIX "%016" PRIx64 "/%s", folder,
                            below ? below : gft_path_name(path)) < capacity;
}

// It is named after the file that it lies within, whose own name may have changed since.
static bool format_inner(const resource_entry *entry, bool portable, char *text, size_t capacity) {
    const char *file = resource_entry_of(entry->outer)->file.text;
    const char *label = strncmp(entry->file.text, file, strlen(file)) == 0
                            ? entry->file.text + strlen(file)
                            : strrchr(entry->file.text, '#');
    if (!resource_format_name(entry->outer, portable, text, capacity)) {
        return false;
    }
    const size_t room = capacity - strlen(text);
    return (size_t)snprintf(text + strlen(text), room, "%s", label) < room;
}

bool resource_format_name(gft_handle handle, bool portable, char *text, size_t capacity) {
    const resource_entry *entry = resource_entry_of(handle);
    if (resource_at(entry->outer)) {
        return format_inner(entry, portable, text, capacity);
    }
    const bool has_lost_its_file =
        !gft_is_null(entry->outer) && !resource_is_in_memory(entry->file.text);
    if (entry->own_folder.text && resource_name_in_mount(entry->file.text, text, capacity)) {
        return true;
    }
    return portable && (has_lost_its_file || gft_path_root(entry->path.text))
               ? format_outside(entry, entry->path.text, text, capacity)
               : (size_t)snprintf(text, capacity, "%s", entry->path.text) < capacity;
}

gft_name resource_portable_name(gft_handle handle) {
    gft_path name;
    return resource_format_name(handle, true, name.text, sizeof name.text)
               ? gft_names->intern(name.text)
               : (gft_name){0};
}

gft_name resource_portable_path(const resource_entry *entry, const char *path) {
    gft_path name;
    return gft_names->intern(
        gft_path_root(path) && format_outside(entry, path, name.text, sizeof name.text) ? name.text
                                                                                        : path);
}

void resource_list_for_embedding(gft_handle handle) {
    resource_embed_list *embed_list = &cache->embed_list;
    uint32_t *round = gft_map_put(&embed_list->rounds, gft_handle_key(handle));
    if (round && *round != embed_list->round && gft_array_push(&embed_list->list, handle)) {
        *round = embed_list->round;
    }
    embed_list->incomplete |= !round || *round != embed_list->round;
}
