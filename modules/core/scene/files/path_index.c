// Finds the entries of a scene file by path, such as "ship/turret", or by number, such as "#12".
#include "files.h"

#include <stdlib.h>

static uint64_t name_group_key(const scene_path_index *paths, uint32_t parent, gft_name name) {
    const uint64_t above = parent ? paths->definition.entries.items[parent - 1].identity : 0;
    return gft_hash_add(above, gft_hash_text(gft_name_text(name)));
}

bool scene_path_index_add(scene_path_index *paths, scene_entry entry) {
    const uint64_t key = name_group_key(paths, entry.parent, entry.name);
    scene_name_group *group = gft_map_put(&paths->name_groups, key);
    if (!group) {
        return false;
    }
    if (group->count == 0) {
        group->first = paths->definition.entries.count + 1;
    }
    entry.identity = gft_hash_add(key, group->count++);
    return gft_array_push(&paths->definition.entries, entry);
}

static uint32_t find_numbered(const scene_path_index *paths, const char *text, gft_error *error) {
    const char *digits = text + 1;
    const unsigned long long number =
        digits[strspn(digits, "0123456789")] ? 0 : strtoull(digits, NULL, 10);
    if (number == 0 || number > paths->definition.entries.count) {
        gft_fail(error, "there is no entity \"%s\"; the numbers run from #1 to #%u", text,
                 paths->definition.entries.count);
        return 0;
    }
    return (uint32_t)number;
}

static void explain_missing(const scene_path_index *paths, uint32_t parent, const char *path,
                            const char *step, gft_error *error) {
    char wanted[SCENE_MAX_NAME_BYTES];
    (void)snprintf(wanted, sizeof wanted, "%s", step);
    wanted[strcspn(wanted, "/")] = '\0';
    gft_spelling spelling = {.wanted = wanted};
    for (uint32_t i = 0; i < paths->definition.entries.count; i++) {
        const scene_entry *entry = &paths->definition.entries.items[i];
        if (entry->parent == parent && entry->name.text) {
            gft_names->consider(&spelling, entry->name.text);
        }
    }
    gft_fail(error, "there is no entity \"%s\" in this file%s", path,
             spelling.nearest ? gft_names->hint(&spelling)
                              : "; a path begins at the top, as in \"ship/turret\"");
}

uint32_t scene_path_index_find(const scene_path_index *paths, uint32_t top, const char *path,
                               gft_error *error) {
    if (path[0] == '#' && !top) {
        return find_numbered(paths, path, error);
    }
    uint32_t number = top;
    const char *rest = path;
    do {
        const char *step = rest;
        const gft_name name = scene_path_step(&rest);
        const scene_name_group *found =
            name.text ? gft_map_get(&paths->name_groups, name_group_key(paths, number, name))
                      : NULL;
        if (!found) {
            if (error) {
                explain_missing(paths, number, path, step, error);
            }
            return 0;
        }
        if (found->count > 1) {
            gft_fail(error,
                     "\"%s\" is ambiguous: %u entities there are named \"%s\"; give each its own "
                     "name",
                     path, found->count, name.text);
            return 0;
        }
        number = found->first;
    } while (*rest++);
    return number;
}

// The generation of a provisional handle, whose index is the place of its path in `put_off`.
enum { PROVISIONAL = 2 };

bool scene_path_index_refer(scene_path_index *paths, const char *path, gft_handle *handle,
                            gft_error *error) {
    if (!paths->is_growing) {
        const uint32_t *last =
            paths->leaving.count ? gft_map_get(&paths->leaving, gft_hash_text(path)) : NULL;
        *handle = (gft_handle){last ? *last : scene_path_index_find(paths, 0, path, error), 1};
        return handle->index != 0;
    }
    const size_t size = strlen(path) + 1;
    *handle = (gft_handle){paths->put_off.count, PROVISIONAL};
    return gft_array_resize(&paths->put_off, handle->index + size)
               ? memcpy(paths->put_off.items + handle->index, path, size) != NULL
               : gft_fail(error, "out of memory");
}

const char *scene_path_index_put_off(const scene_path_index *paths, gft_handle handle) {
    return handle.generation == PROVISIONAL && handle.index < paths->put_off.count
               ? (const char *)paths->put_off.items + handle.index
               : NULL;
}

uint32_t scene_path_index_last(const scene_path_index *paths, const char *path, const char **rest) {
    uint32_t number = 0;
    do {
        *rest = path;
        const gft_name name = scene_path_step(&path);
        const scene_name_group *found =
            name.text ? gft_map_get(&paths->name_groups, name_group_key(paths, number, name))
                      : NULL;
        if (!found || found->count > 1) {
            return found ? 0 : number;
        }
        number = found->first;
    } while (*path++);
    return 0;
}
