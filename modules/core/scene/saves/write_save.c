// Writes a save: a snapshot whose components are left in the world, and are written from there.
#include "saves.h"

enum { MAX_VALUES_GIB = 4 };

// A few bytes of a file can stand for many large values, so their sum is checked before each is
// made.
bool scene_count_bytes(uint64_t *total, const gft_type *type, uint32_t count, gft_error *error) {
    *total += (uint64_t)count * type->size;
    return *total <= (uint64_t)MAX_VALUES_GIB << 30 ||
           gft_fail(error, "a save holds at most %d GiB of values", MAX_VALUES_GIB);
}

typedef struct type_listing {
    gft_schema *schema;
    uint64_t bytes;
    bool listed;
    gft_error *error;
} type_listing;

static void list_values(scene_values values, void *context) {
    type_listing *work = context;
    work->listed = work->listed &&
                   scene_count_bytes(&work->bytes, values.type, values.count, work->error) &&
                   gft_json->add_to_schema(work->schema, values.type, work->error);
}

static bool list_types(gft_schema *schema, const scene_snapshot *snapshot, gft_error *error) {
    type_listing work = {schema, 0, true, error};
    scene_snapshot_each(snapshot, list_values, &work);
    for (uint32_t i = 0; i < snapshot->sources.count; i++) {
        const scene_definition *definition = &snapshot->sources.items[i].definition;
        for (uint32_t component = 0; component < definition->components.count; component++) {
            list_values(
                (scene_values){.type = definition->components.items[component].type, .count = 1},
                &work);
        }
    }
    return work.listed;
}

static void write_type(gft_json_writer *writer, gft_schema *schema, const gft_type *type) {
    const uint32_t number = gft_json->add_to_schema(schema, type, NULL);
    gft_json->write(writer, "type", gft_type_of(uint32_t), &number);
}

static void write_values(gft_json_writer *writer, gft_schema *schema, const char *module,
                         scene_values values) {
    gft_json->begin_object(writer, NULL);
    if (module) {
        gft_json->write_text(writer, "module", module);
    }
    write_type(writer, schema, values.type);
    gft_json->begin_array(writer, "values");
    for (size_t i = 0; i < values.count; i++) {
        gft_json->write(writer, NULL, values.type, values.data + i * values.type->size);
    }
    gft_json->end(writer);
    gft_json->end(writer);
}

static void write_column(gft_json_writer *writer, gft_schema *schema, const scene_column *column,
                         const gft_entity *entities) {
    const gft_type *type = column->values.type;
    gft_json->begin_object(writer, NULL);
    write_type(writer, schema, type);
    if (column->rows.count) {
        const gft_field rows = {.type = gft_type_of(uint32_t),
                                .form = GFT_FORM_ARRAY,
                                .size = sizeof column->rows,
                                .count = 1};
        gft_json->write_field(writer, "rows", &rows, &column->rows);
    }
    gft_json->begin_array(writer, "values");
    const uint32_t count = scene_saves_values_of(type) ? column->values.count : 0;
    for (uint32_t i = 0; i < count; i++) {
        gft_json->write(writer, NULL, type,
                        gft_ecs->read(entities[scene_column_row(column, i)], type));
    }
    gft_json->end(writer);
    gft_json->end(writer);
}

static void write_group(gft_json_writer *writer, gft_schema *schema, const scene_group *group,
                        const gft_entity *entities) {
    gft_json->begin_object(writer, NULL);
    gft_json->write(writer, "owner", gft_type_of(gft_name), &group->owner);
    gft_json->write(writer, "count", gft_type_of(uint32_t), &group->count);
    gft_json->begin_array(writer, "components");
    for (uint32_t i = 0; i < group->columns.count; i++) {
        write_column(writer, schema, &group->columns.items[i], entities);
    }
    gft_json->end(writer);
    gft_json->end(writer);
}

static void write_states(gft_json_writer *writer, gft_schema *schema,
                         const scene_snapshot *snapshot, bool captures) {
    gft_json->begin_array(writer, captures ? "captures" : "states");
    for (uint32_t i = 0; i < snapshot->states.count; i++) {
        const scene_module_state *state = &snapshot->states.items[i];
        if (state->is_capture == captures) {
            write_values(writer, schema, gft_name_text(state->module), state->value);
        }
    }
    gft_json->end(writer);
}

// Each entry is followed by its components, each as its type's number and its value.
static void write_source(gft_json_writer *writer, gft_schema *schema, const scene_source *source) {
    gft_json->begin_object(writer, NULL);
    gft_json->write(writer, "resolved", gft_type_of(bool), &source->resolved);
    gft_json->begin_array(writer, "entries");
    for (uint32_t i = 0; i < source->definition.entries.count; i++) {
        const scene_entry *entry = &source->definition.entries.items[i];
        const scene_saved_entry saved = {entry->name, entry->parent, entry->component_count};
        gft_json->write(writer, NULL, gft_type_of(scene_saved_entry), &saved);
        for (uint32_t n = 0; n < entry->component_count; n++) {
            const scene_component component =
                source->definition.components.items[entry->first_component + n];
            const uint32_t number = gft_json->add_to_schema(schema, component.type, NULL);
            gft_json->write(writer, NULL, gft_type_of(uint32_t), &number);
            gft_json->write(writer, NULL, component.type, component.value);
        }
    }
    gft_json->end(writer);
    gft_json->end(writer);
}

static void write_snapshot(gft_json_writer *writer, gft_schema *schema,
                           const scene_snapshot *snapshot) {
    gft_json->write_schema(writer, "types", schema);
    gft_json->write(writer, "roster", gft_type_of(scene_snapshot_header), &snapshot->header);
    gft_json->begin_array(writer, "groups");
    for (uint32_t i = 0, first = 0; i < snapshot->groups.count; i++) {
        write_group(writer, schema, &snapshot->groups.items[i], &snapshot->header.ids.items[first]);
        first += snapshot->groups.items[i].count;
    }
    gft_json->end(writer);
    write_states(writer, schema, snapshot, false);
    write_states(writer, schema, snapshot, true);
    gft_json->begin_array(writer, "events");
    for (uint32_t i = 0; i < snapshot->events.count; i++) {
        write_values(writer, schema, NULL, snapshot->events.items[i]);
    }
    gft_json->end(writer);
    gft_json->begin_array(writer, "sources");
    for (uint32_t i = 0; i < snapshot->sources.count; i++) {
        write_source(writer, schema, &snapshot->sources.items[i]);
    }
    gft_json->end(writer);
}

static bool write_save(const char *path, const scene_snapshot *snapshot, gft_schema *schema,
                       gft_error *error) {
    gft_json_writer *writer =
        scene_keep_if_unread(path, error) ? gft_json->open_writer(path, error) : NULL;
    if (!writer) {
        return false;
    }
    const uint32_t version = SCENE_SAVE_VERSION;
    scene->saves.writing_save = true;
    gft_resource->begin_embedding();
    gft_json->begin_object(writer, NULL);
    gft_json->write(writer, "version", gft_type_of(uint32_t), &version);
    write_snapshot(writer, schema, snapshot);
    scene->saves.writing_save = false;
    gft_error cause;
    if (!gft_resource->write_embedded(writer, "resources", &cause)) {
        gft_json->abandon(writer);
        return gft_fail(error, "cannot write %s: %s", path, cause.message);
    }
    gft_json->end(writer);
    return gft_json->finish(writer, error);
}

bool scene_save(const char *path, gft_error *error) {
    if (!scene_may_save("gft_scene->save", error)) {
        return false;
    }
    if (scene_is_repeated_write(path)) {
        return true;
    }
    scene_snapshot snapshot = scene_snapshot_blank(scene->allocator);
    gft_schema schema = {.allocator = scene->allocator};
    const bool saved = scene_snapshot_outline(&snapshot, error) &&
                       list_types(&schema, &snapshot, error) &&
                       write_save(path, &snapshot, &schema, error);
    gft_array_free(&schema);
    scene_snapshot_free(&snapshot);
    return saved;
}
