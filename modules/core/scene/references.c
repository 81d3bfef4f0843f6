// Writes and reads entities as text: a path of names such as "ship/turret", or "#12" for a file's
// twelfth entity. A save has the id, as "INDEX:GENERATION", and so has other JSON if no path leads
// to the entity.
#include "references.h"

#include "saves/saves.h"

// Returns what follows the digits. A number that is too large comes out above UINT32_MAX.
static const char *read_natural(const char *text, uint64_t *natural) {
    for (*natural = 0; *text >= '0' && *text <= '9' && *natural <= UINT32_MAX; text++) {
        *natural = *natural * 10 + (uint64_t)(*text - '0');
    }
    return text;
}

static bool read_id(const char *text, gft_handle *handle, gft_error *error) {
    uint64_t index, generation = 0;
    const char *end = read_natural(text, &index);
    end = *end == ':' ? read_natural(end + 1, &generation) : end;
    *handle = (gft_handle){(uint32_t)index, (uint32_t)generation};
    return (!*end && generation && (index | generation) <= UINT32_MAX) ||
           gft_fail(error, "expected an entity's id, such as \"12:1\"");
}

bool scene_read_reference(const gft_json_reader *reader, GFT_UNUSED const gft_type *type,
                          const char *text, gft_handle *handle, gft_error *error) {
    if (scene->saves.save_document && scene->saves.save_document == reader->document) {
        return read_id(text, handle, error);
    }
    if (scene->files.paths && scene->files.paths->document == reader->document) {
        return scene_path_index_refer(scene->files.paths, text, handle, error);
    }
    const gft_entity entity = scene_find(text);
    *handle = gft_handle_of(entity);
    return !gft_is_null(entity) ||
           (read_id(text, handle, NULL) && gft_ecs->alive(gft_handle_as(gft_entity, *handle))) ||
           gft_fail(error, "there is no entity \"%s\" in the world", text);
}

// The names from the top down, whether or not they lead back to the entity.
static bool format_path(gft_entity entity, char *text, size_t capacity) {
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

// Writes the digits so that they end at `end`, and returns where they begin.
static char *prepend_natural(char *end, uint32_t natural) {
    do {
        *--end = (char)('0' + natural % 10);
    } while (natural /= 10);
    return end;
}

// A save has several for each entity, and printf would take a fifth of its time.
static bool format_id(gft_entity entity, char *text, size_t capacity) {
    char id[sizeof "4294967295:4294967295"] = "", *const end = id + sizeof id;
    char *begin = prepend_natural(end - 1, entity.generation);
    *--begin = ':';
    begin = prepend_natural(begin, entity.index);
    const size_t size = (size_t)(end - begin);
    return size <= capacity && memcpy(text, begin, size);
}

bool scene_write_reference(GFT_UNUSED const gft_type *type, gft_handle handle, char *text,
                           size_t capacity) {
    const gft_entity entity = gft_handle_as(gft_entity, handle);
    if (scene->saves.writing_save) {
        return format_id(entity, text, capacity);
    }
    if (!gft_ecs->alive(entity)) {
        return false;
    }
    const bool formatted = format_path(entity, text, capacity);
    const scene_path_index *paths = scene->files.paths;
    if (!paths || entity.index >= paths->number_of.count) {
        const gft_entity found = scene_find(formatted ? text : NULL);
        return gft_same(found, entity) || (!paths && format_id(entity, text, capacity));
    }
    const uint32_t number = paths->number_of.items[entity.index];
    if (!formatted || scene_path_index_find(paths, 0, text, NULL) != number) {
        (void)snprintf(text, capacity, "#%u", number);
    }
    return true;
}

bool scene_read_other_handle(const gft_json_reader *reader, const gft_type *type, const char *text,
                             gft_handle *handle, gft_error *error) {
    if (!scene->saves.save_document || scene->saves.save_document != reader->document) {
        return gft_fail(error, "no running module can read a %s", type->name);
    }
    *handle = (gft_handle){0};
    return !gft_capture->is_saved(type) || read_id(text, handle, error);
}

bool scene_write_other_handle(const gft_type *type, gft_handle handle, char *text,
                              size_t capacity) {
    return scene->saves.writing_save && gft_capture->is_saved(type) &&
           format_id(gft_handle_as(gft_entity, handle), text, capacity);
}
