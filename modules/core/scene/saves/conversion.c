// Converts a save's values to the game's present types. Each value that cannot be converted is
// logged, and the file is then backed up before it can be overwritten.
#include "saves.h"

#include <graft/platform.h>

#include <inttypes.h>

// The most lost values that are logged for one field. The rest are only counted.
enum { MAX_LOGGED = 20, MAX_SHOWN_BYTES = 200 };

GFT_STRUCT(scene_loss_count, (gft_name, type), (gft_name, path), (uint64_t, count));

typedef struct conversion {
    const scene_snapshot *snapshot;
    const char *file;
    const gft_type *type;       // of the values in hand
    const gft_entity *entities; // that have them, or NULL
    const scene_column *column; // which says the rows of those entities
    bool has_losses;
    GFT_MAP(uint32_t) numbers; // by field: the number of its count, from 1
    GFT_ARRAY(scene_loss_count) counts;
} conversion;

static uint64_t key_of(const char *path) {
    gft_path real;
    return gft_hash_text(gft_platform->real_path(&real, path) ? real.text : path);
}

void scene_mark_unread(const char *path, bool unread) {
    if (!unread) {
        gft_map_remove(&scene->saves.unread_saves, key_of(path));
    } else if (gft_platform->entry_kind(path) == GFT_ENTRY_FILE &&
               !gft_map_put(&scene->saves.unread_saves, key_of(path))) {
        gft_log_error("out of memory: the next save to %s will replace it without a copy", path);
    }
}

bool scene_keep_if_unread(const char *path, gft_error *error) {
    if (!gft_map_get(&scene->saves.unread_saves, key_of(path)) ||
        gft_platform->entry_kind(path) != GFT_ENTRY_FILE) {
        return true;
    }
    gft_file file = {0};
    gft_path copy;
    gft_error cause;
    const bool kept = gft_platform->read_file(path, (gft_allocator){0}, &file, &cause) &&
                      gft_platform->keep_copy(path, "old", gft_file_bytes(file), &copy, &cause);
    gft_file_free(&file);
    if (!kept) {
        return gft_fail(error,
                        "%s has values that could not be opened, so it is not replaced until it "
                        "can be copied: %s",
                        path, cause.message);
    }
    gft_log_warning("%s has values that could not be opened, and is kept as %s", path,
                    gft_path_name(copy.text));
    scene_mark_unread(path, false);
    return true;
}

// How many of the field's values have been lost, with this one; 1 if memory ran out.
static uint64_t count_loss(conversion *work, const char *path) {
    uint32_t *number = gft_map_put(
        &work->numbers, gft_hash_add(gft_hash_text(work->type->name), gft_hash_text(path)));
    const scene_loss_count first = {{work->type->name}, gft_names->intern(path), 0};
    if (number && !*number && gft_array_push(&work->counts, first)) {
        *number = work->counts.count;
    }
    return number && *number ? ++work->counts.items[*number - 1].count : 1;
}

static void describe_entity(const scene_snapshot_header *header, gft_entity entity,
                            gft_error *text) {
    gft_fail(text, " of the entity %u:%u", entity.index, entity.generation);
    for (uint32_t i = 0; i < header->hierarchy.count; i++) {
        const scene_parent_link link = header->hierarchy.items[i];
        if (gft_same(link.entity, entity) && link.name.text) {
            gft_fail(text, " of \"%s\"", link.name.text);
        }
    }
}

static void log_loss(const gft_loss *loss, void *context) {
    static const char *const causes[] = {
        [GFT_LOSS_DROPPED] =
            "has no field any more; if that was renamed, list all its names in `renamed`",
        [GFT_LOSS_MISMATCHED] = "cannot be converted to the field's new type",
        [GFT_LOSS_NARROWED] = "does not fit the field's new type"};
    conversion *work = context;
    work->has_losses = true;
    if (count_loss(work, loss->path) > MAX_LOGGED) {
        return;
    }
    gft_error whose = {""};
    if (work->entities) {
        describe_entity(&work->snapshot->header,
                        work->entities[scene_column_row(work->column, loss->index)], &whose);
    }
    gft_json_text text = {0};
    gft_json_writer *writer = gft_json->open_text(&text, MAX_SHOWN_BYTES);
    gft_json->write_field(writer, NULL, loss->field, loss->value);
    const bool whole = gft_json->finish(writer, NULL);
    gft_log_warning("%s: %s.%s%s was %s%s, which %s", work->file, work->type->name, loss->path,
                    whose.message, text.items ? text.items : "", whole ? "" : "...",
                    causes[loss->kind]);
    gft_array_free(&text);
}

static bool convert(conversion *work, scene_values *values, const gft_type *type) {
    if (type == values->type) {
        return true;
    }
    const scene_values fresh = {type,
                                gft_allocate_zeroed(values->allocator, values->count, type->size),
                                values->count, values->allocator};
    work->type = values->type;
    if (!fresh.data || !gft_types->convert_stored(type, fresh.data, values->type, values->data,
                                                  values->count, log_loss, work)) {
        gft_free(fresh.allocator, fresh.data, (size_t)fresh.count * type->size);
        return false;
    }
    scene_values_free(*values);
    *values = fresh;
    return true;
}

static bool convert_state(conversion *work, scene_module_state *state) {
    gft_module_info info;
    if (scene_is_absent(state) || !scene_module_named(state->module, &info)) {
        return true;
    }
    const gft_type *type = state->is_capture ? gft_capture->saved_type(state->module)
                           : info.not_saved  ? NULL
                                             : info.state_type;
    if (!type) {
        work->has_losses = true;
        gft_log_warning(
            "%s: the state of %s finds no place, since that module has none to be saved now",
            work->file, info.name);
    }
    return !type || convert(work, &state->value, type);
}

static bool convert_all(conversion *work, scene_snapshot *snapshot) {
    bool converted = true;
    work->entities = snapshot->header.ids.items;
    for (uint32_t i = 0; converted && i < snapshot->groups.count; i++) {
        const scene_group *group = &snapshot->groups.items[i];
        for (uint32_t column = 0; converted && column < group->columns.count; column++) {
            work->column = &group->columns.items[column];
            scene_values *values = &group->columns.items[column].values;
            converted = convert(work, values, scene_current_type(values->type));
        }
        work->entities += group->count;
    }
    work->entities = NULL;
    for (uint32_t i = 0; converted && i < snapshot->states.count; i++) {
        converted = convert_state(work, &snapshot->states.items[i]);
    }
    for (uint32_t i = 0; converted && i < snapshot->events.count; i++) {
        scene_values *events = &snapshot->events.items[i];
        const gft_type *type = scene_current_type(events->type);
        converted = type->has_containers || convert(work, events, type);
    }
    return converted;
}

bool scene_convert_save(scene_snapshot *snapshot, const char *path) {
    conversion work = {.snapshot = snapshot, .file = path};
    const bool converted = convert_all(&work, snapshot);
    for (uint32_t i = 0; i < work.counts.count; i++) {
        const scene_loss_count lost = work.counts.items[i];
        if (lost.count > MAX_LOGGED) {
            gft_log_warning("%s: %" PRIu64 " more values of %s.%s find no place", path,
                            lost.count - MAX_LOGGED, lost.type.text, gft_name_text(lost.path));
        }
    }
    gft_map_free(&work.numbers);
    gft_array_free(&work.counts);
    scene_mark_unread(path, work.has_losses);
    gft_error error;
    if (!scene_keep_if_unread(path, &error)) {
        gft_log_warning("%s", error.message);
    }
    return converted;
}
