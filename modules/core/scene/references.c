// Entities as text: a path of names such as "ship/turret", or "#12" for a file's twelfth entity.
// In a save it is the id, as "INDEX:GENERATION"; outside files too, where no path leads to it.
#include "saves/saves.h"

#include <stdlib.h>

enum { MAX_STEP_BYTES = 1024 };

gft_name scene_path_step(const char **path) {
    const char *begin = *path;
    const size_t length = strcspn(begin, "/");
    *path += length;
    if (length >= MAX_STEP_BYTES) {
        return (gft_name){0};
    }
    char text[MAX_STEP_BYTES];
    memcpy(text, begin, length);
    text[length] = '\0';
    return gft_names->find(text);
}

static uint64_t namesakes_key(const scene_directory *directory, uint32_t parent, gft_name name) {
    const uint64_t above = parent ? directory->outline.entries.items[parent - 1].identity : 0;
    return gft_hash_add(above, gft_hash_text(gft_name_text(name)));
}

bool scene_directory_add(scene_directory *directory, scene_entry entry) {
    const uint64_t key = namesakes_key(directory, entry.parent, entry.name);
    scene_namesakes *namesakes = gft_map_put(&directory->namesakes, key);
    if (!namesakes) {
        return false;
    }
    if (namesakes->count == 0) {
        namesakes->first = directory->outline.entries.count + 1;
    }
    entry.identity = gft_hash_add(key, namesakes->count++);
    return gft_array_push(&directory->outline.entries, entry);
}

static uint32_t find_numbered(const scene_directory *directory, const char *text,
                              gft_error *error) {
    const char *digits = text + 1;
    const unsigned long long number =
        digits[strspn(digits, "0123456789")] ? 0 : strtoull(digits, NULL, 10);
    if (number == 0 || number > directory->outline.entries.count) {
        gft_fail(error, "there is no entity \"%s\"; the numbers run from #1 to #%u", text,
                 directory->outline.entries.count);
        return 0;
    }
    return (uint32_t)number;
}

static void explain_missing(const scene_directory *directory, uint32_t parent, const char *path,
                            const char *step, gft_error *error) {
    char wanted[MAX_STEP_BYTES];
    (void)snprintf(wanted, sizeof wanted, "%s", step);
    wanted[strcspn(wanted, "/")] = '\0';
    gft_spelling spelling = {.wanted = wanted};
    for (uint32_t i = 0; i < directory->outline.entries.count; i++) {
        const scene_entry *entry = &directory->outline.entries.items[i];
        if (entry->parent == parent && entry->name.text) {
            gft_names->consider(&spelling, entry->name.text);
        }
    }
    gft_fail(error, "there is no entity \"%s\" in this file%s", path,
             spelling.nearest ? gft_names->hint(&spelling)
                              : "; a path begins at the top, as in \"ship/turret\"");
}

uint32_t scene_directory_find(const scene_directory *directory, uint32_t top, const char *path,
                              gft_error *error) {
    if (path[0] == '#' && !top) {
        return find_numbered(directory, path, error);
    }
    uint32_t number = top;
    const char *rest = path;
    do {
        const char *step = rest;
        const gft_name name = scene_path_step(&rest);
        const scene_namesakes *found =
            name.text ? gft_map_get(&directory->namesakes, namesakes_key(directory, number, name))
                      : NULL;
        if (!found) {
            if (error) {
                explain_missing(directory, number, path, step, error);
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

static bool read_id(const char *text, gft_handle *handle, gft_error *error) {
    char *end;
    const unsigned long long index = strtoull(text, &end, 10);
    const unsigned long long generation = *end == ':' ? strtoull(end + 1, &end, 10) : 0;
    *handle = (gft_handle){(uint32_t)index, (uint32_t)generation};
    return (!*end && generation && (index | generation) <= UINT32_MAX) ||
           gft_fail(error, "expected an entity's id, such as \"12:1\"");
}

bool scene_read_reference(const gft_json_reader *reader, GFT_UNUSED const gft_type *type,
                          const char *text, gft_handle *handle, gft_error *error) {
    if (stage->save_document && stage->save_document == reader->document) {
        return read_id(text, handle, error);
    }
    if (stage->directory && stage->directory->document == reader->document) {
        *handle = (gft_handle){scene_directory_find(stage->directory, 0, text, error), 1};
        return handle->index != 0;
    }
    const gft_entity entity = scene_find(text);
    *handle = gft_handle_of(entity);
    return !gft_is_null(entity) ||
           (read_id(text, handle, NULL) && gft_ecs->alive(gft_handle_as(gft_entity, *handle))) ||
           gft_fail(error, "there is no entity \"%s\" in the world", text);
}

// The names from the top down, whether or not they lead back to the entity.
static bool spell_path(gft_entity entity, char *text, size_t capacity) {
    size_t begin = capacity;
    for (char after = '\0'; !gft_is_null(entity); entity = scene_parent(entity), after = '/') {
        const gft_bytes name = gft_bytes_of(scene_name(entity));
        if (name.size == 0 || name.size >= begin) {
            return false;
        }
        text[--begin] = after;
        begin -= name.size;
        memcpy(text + begin, name.data, name.size);
    }
    memmove(text, text + begin, capacity - begin);
    return true;
}

static bool spell_id(gft_entity entity, char *text, size_t capacity) {
    return snprintf(text, capacity, "%u:%u", entity.index, entity.generation) > 0;
}

bool scene_write_reference(GFT_UNUSED const gft_type *type, gft_handle handle, char *text,
                           size_t capacity) {
    const gft_entity entity = gft_handle_as(gft_entity, handle);
    if (stage->writing_save) {
        return spell_id(entity, text, capacity);
    }
    if (!gft_ecs->alive(entity)) {
        return false;
    }
    const bool spelt = spell_path(entity, text, capacity);
    const scene_directory *directory = stage->directory;
    if (!directory || entity.index >= directory->number_of.count) {
        const gft_entity found = scene_find(spelt ? text : NULL);
        return gft_same(found, entity) || (!directory && spell_id(entity, text, capacity));
    }
    const uint32_t number = directory->number_of.items[entity.index];
    if (!spelt || scene_directory_find(directory, 0, text, NULL) != number) {
        (void)snprintf(text, capacity, "#%u", number);
    }
    return true;
}

bool scene_read_other_handle(const gft_json_reader *reader, const gft_type *type, const char *text,
                             gft_handle *handle, gft_error *error) {
    if (!stage->save_document || stage->save_document != reader->document) {
        return gft_fail(error, "no running module can read a %s", type->name);
    }
    *handle = (gft_handle){0};
    return !scene_participant_of_handle(type) || read_id(text, handle, error);
}

bool scene_write_other_handle(const gft_type *type, gft_handle handle, char *text,
                              size_t capacity) {
    return stage->writing_save && scene_participant_of_handle(type) &&
           spell_id(gft_handle_as(gft_entity, handle), text, capacity);
}
