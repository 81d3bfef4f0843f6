// A snapshot as a JSON file.
#include "saves.h"

#include <graft/platform.h>

enum { SAVE_VERSION = 1, MAX_VALUES_GIB = 4 };

GFT_STRUCT(scene_save_keys,
    (gft_json_value, types),
    (gft_json_value, roster),
    (gft_json_value, groups),
    (gft_json_value, states));
GFT_STRUCT(scene_group_keys, (gft_name, owner), (uint32_t, count), (gft_json_value, components));
GFT_STRUCT(scene_values_keys, (gft_name, module), (uint32_t, type), (gft_json_value, values));

// A few bytes of a file can stand for many large values, so their sum is checked before each is
// made.
static bool count_bytes(uint64_t *total, const gft_type *type, uint32_t count, gft_error *error) {
    *total += (uint64_t)count * type->size;
    return *total <= (uint64_t)MAX_VALUES_GIB << 30 ||
           gft_fail(error, "a save holds at most %d GiB of values", MAX_VALUES_GIB);
}

static bool list_values(scene_schema *schema, uint64_t *bytes, scene_values values,
                        gft_error *error) {
    return count_bytes(bytes, values.type, values.count, error) &&
           scene_schema_add(schema, values.type, error);
}

static bool list_types(scene_schema *schema, const scene_snapshot *snapshot, gft_error *error) {
    uint64_t bytes = 0;
    bool listed = true;
    for (uint32_t i = 0; listed && i < snapshot->groups.count; i++) {
        const scene_group *group = &snapshot->groups.items[i];
        for (uint32_t column = 0; listed && column < group->columns.count; column++) {
            listed = list_values(schema, &bytes, group->columns.items[column], error);
        }
    }
    for (uint32_t i = 0; listed && i < snapshot->states.count; i++) {
        listed = list_values(schema, &bytes, snapshot->states.items[i].value, error);
    }
    return listed;
}

static void write_values(gft_json_writer *writer, scene_schema *schema, const char *module,
                         scene_values values) {
    const uint32_t number = scene_schema_add(schema, values.type, NULL);
    gft_json->begin_object(writer, NULL);
    if (module) {
        gft_json->write_text(writer, "module", module);
    }
    gft_json->write(writer, "type", gft_type_of(uint32_t), &number);
    gft_json->begin_array(writer, "values");
    for (size_t i = 0; i < values.count; i++) {
        gft_json->write(writer, NULL, values.type, values.data + i * values.type->size);
    }
    gft_json->end(writer);
    gft_json->end(writer);
}

// World transforms are worked out again, so a save does not depend on when a frame was drawn.
static void write_group(gft_json_writer *writer, scene_schema *schema, const scene_group *group) {
    gft_json->begin_object(writer, NULL);
    gft_json->write(writer, "owner", gft_type_of(gft_name), &group->owner);
    gft_json->write(writer, "count", gft_type_of(uint32_t), &group->count);
    gft_json->begin_array(writer, "components");
    for (uint32_t i = 0; i < group->columns.count; i++) {
        scene_values values = group->columns.items[i];
        if (gft_is_tag(values.type) ||
            values.type->name == gft_type_of(gft_world_transform)->name) {
            values.count = 0;
        }
        write_values(writer, schema, NULL, values);
    }
    gft_json->end(writer);
    gft_json->end(writer);
}

static bool write_save(const char *path, const scene_snapshot *snapshot, scene_schema *schema,
                       gft_error *error) {
    gft_json_writer *writer = gft_json->open_writer(path, error);
    const uint32_t version = SAVE_VERSION;
    stage->writing_save = true;
    gft_json->begin_object(writer, NULL);
    gft_json->write(writer, "version", gft_type_of(uint32_t), &version);
    scene_schema_write(writer, "types", schema);
    gft_json->write(writer, "roster", gft_type_of(scene_roster), &snapshot->roster);
    gft_json->begin_array(writer, "groups");
    for (uint32_t i = 0; i < snapshot->groups.count; i++) {
        write_group(writer, schema, &snapshot->groups.items[i]);
    }
    gft_json->end(writer);
    gft_json->begin_array(writer, "states");
    for (uint32_t i = 0; i < snapshot->states.count; i++) {
        const scene_state *state = &snapshot->states.items[i];
        write_values(writer, schema, gft_name_text(state->module), state->value);
    }
    gft_json->end(writer);
    gft_json->end(writer);
    stage->writing_save = false;
    return gft_json->finish(writer, error);
}

bool scene_save(const char *path, gft_error *error) {
    if (!scene_may_save("gft_scene->save", error)) {
        return false;
    }
    scene_snapshot snapshot = scene_snapshot_blank(stage->allocator);
    scene_schema schema = {.allocator = stage->allocator};
    const bool saved =
        (scene_snapshot_take(&snapshot) || gft_fail(error, "out of memory for saving")) &&
        list_types(&schema, &snapshot, error) && write_save(path, &snapshot, &schema, error);
    gft_array_free(&schema);
    scene_snapshot_free(&snapshot);
    return saved;
}

typedef struct opening {
    gft_json_reader reader;
    scene_schema schema;
    scene_snapshot snapshot;
    uint32_t entities; // in the groups so far
    uint64_t bytes;    // of the values so far
    gft_error *error;
} opening;

static bool refuse(const opening *from, gft_json_value node, const char *cause) {
    return gft_fail(from->error, "%s", cause) ||
           gft_json->locate(from->reader.document, node, from->error);
}

// An empty list stands for defaults. Even on failure, `values` is to be freed.
static bool read_values(opening *from, gft_json_value node, uint32_t count, scene_values *values,
                        gft_name *module) {
    scene_values_keys keys = {0};
    if (!gft_json->read(&from->reader, node, gft_type_of(scene_values_keys), &keys, from->error)) {
        return false;
    }
    if (keys.type - 1 >= from->schema.count || !from->schema.items[keys.type - 1]->fields) {
        return refuse(from, node, "\"type\" is not the number of a struct in \"types\"");
    }
    *module = keys.module;
    const gft_type *type = from->schema.items[keys.type - 1];
    if (!count_bytes(&from->bytes, type, count, from->error)) {
        return gft_json->locate(from->reader.document, node, from->error);
    }
    *values = scene_values_make(stage->allocator, type, count);
    if (!values->data) {
        return gft_fail(from->error, "out of memory");
    }
    size_t read = 0;
    gft_json_value item = gft_json->first(keys.values);
    for (; item && read < count; item = gft_json->next(item), read++) {
        if (!gft_json->read(&from->reader, item, values->type,
                            values->data + read * values->type->size, from->error)) {
            return false;
        }
    }
    return (!item && (read == count || read == 0)) ||
           refuse(from, node, "there must be one value for each entity");
}

static bool read_group(opening *from, gft_json_value node) {
    scene_group_keys keys = {0};
    if (!gft_json->read(&from->reader, node, gft_type_of(scene_group_keys), &keys, from->error)) {
        return false;
    }
    if (keys.count - 1 >= from->snapshot.roster.ids.count - from->entities) {
        return refuse(from, node, "the group is empty, or has more entities than there are ids");
    }
    from->entities += keys.count;
    const scene_group blank = {keys.owner, keys.count, .columns.allocator = stage->allocator};
    if (!gft_array_push(&from->snapshot.groups, blank)) {
        return gft_fail(from->error, "out of memory");
    }
    scene_group *group = &gft_array_last(&from->snapshot.groups);
    for (gft_json_value item = gft_json->first(keys.components); item;
         item = gft_json->next(item)) {
        if (!gft_array_push(&group->columns, (scene_values){0})) {
            return gft_fail(from->error, "out of memory");
        }
        gft_name unused;
        scene_values *values = &gft_array_last(&group->columns);
        if (!read_values(from, item, keys.count, values, &unused)) {
            return false;
        }
        for (const scene_values *earlier = group->columns.items; earlier < values; earlier++) {
            if (earlier->type->name == values->type->name) {
                return refuse(from, item, "the group has this component already");
            }
        }
    }
    return true;
}

static bool read_state(opening *from, gft_json_value node) {
    if (!gft_array_push(&from->snapshot.states, (scene_state){0})) {
        return gft_fail(from->error, "out of memory");
    }
    scene_state *state = &gft_array_last(&from->snapshot.states);
    return read_values(from, node, 1, &state->value, &state->module);
}

// A restoration loads the scene files as code does, which may name any. So they are first read as
// the handles of an untrusted file are.
static bool check_files(const opening *from, gft_json_value roster) {
    bool allowed = true;
    for (gft_json_value node = gft_json->first(gft_json->member(roster, "files")); allowed && node;
         node = gft_json->next(node)) {
        const gft_json_value path = gft_json->member(node, "path");
        gft_scene_file file = {0};
        allowed = !path || gft_json->read(&from->reader, path, gft_type_of(gft_scene_file), &file,
                                          from->error);
    }
    return allowed;
}

static bool read_save(opening *from) {
    const gft_json_value root = gft_json->root(from->reader.document);
    if (!gft_json->member(root, "roster") || !gft_json->member(root, "groups")) {
        return refuse(from, root, "this is not a save; a scene file is for gft_scene->load");
    }
    scene_save_keys keys = {0};
    bool read =
        gft_json->read(&from->reader, root, gft_type_of(scene_save_keys), &keys, from->error) &&
        scene_schema_read(&from->reader, keys.types, &from->schema, from->error) &&
        gft_json->read(&from->reader, keys.roster, gft_type_of(scene_roster),
                       &from->snapshot.roster, from->error) &&
        check_files(from, keys.roster);
    for (gft_json_value node = gft_json->first(keys.groups); read && node;) {
        read = read_group(from, node);
        node = gft_json->next(node);
    }
    for (gft_json_value node = gft_json->first(keys.states); read && node;) {
        read = read_state(from, node);
        node = gft_json->next(node);
    }
    return read;
}

static gft_json_document *parse_file(const char *path, gft_error *error) {
    gft_file file;
    gft_error cause;
    if (!gft_platform->read_file(path, stage->allocator, &file, &cause)) {
        gft_fail(error, "cannot open the save %s: %s", path, cause.message);
        return NULL;
    }
    gft_json_document *document = gft_json->parse(gft_file_bytes(file), path, error);
    gft_file_free(&file);
    return document;
}

bool scene_open_save(const char *path, gft_error *error) {
    gft_json_document *document =
        scene_may_save("gft_scene->open_save", error) ? parse_file(path, error) : NULL;
    if (!document) {
        return false;
    }
    opening from = {.reader = {.struct_size = sizeof from.reader, .document = document},
                    .schema.allocator = stage->allocator,
                    .snapshot = scene_snapshot_blank(stage->allocator),
                    .error = error};
    stage->save_document = document;
    const bool read = gft_json->check_version(document, SAVE_VERSION, error) && read_save(&from);
    stage->save_document = NULL;
    gft_json->close(document);
    gft_error cause;
    const bool restored =
        read && (scene_restore(&from.snapshot, true, &cause) ||
                 gft_fail(error, "cannot open the save %s: %s", path, cause.message));
    scene_snapshot_free(&from.snapshot);
    gft_array_free(&from.schema);
    return restored;
}
