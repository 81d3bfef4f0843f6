// Reads a save into a snapshot, and restores that. Nothing in the file is trusted.
#include "saves.h"

#include <graft/platform.h>

GFT_STRUCT(scene_save_keys,
    (gft_json_value, types),
    (gft_json_value, roster), // the header
    (gft_json_value, groups),
    (gft_json_value, states),
    // The rest are new in version 2.
    (gft_json_value, captures),
    (gft_json_value, events),
    (gft_json_value, sources),
    (gft_json_value, resources));
GFT_STRUCT(scene_source_keys, (bool, resolved), (gft_json_value, entries));
GFT_STRUCT(scene_group_keys, (gft_name, owner), (uint32_t, count), (gft_json_value, components));
GFT_STRUCT(scene_values_keys, (gft_name, module), (uint32_t, type), (gft_json_value, values));

typedef struct save_reader {
    gft_json_reader reader;
    scene_schema schema;
    scene_snapshot snapshot;
    uint32_t entities; // in the groups so far
    uint64_t bytes;    // of the values so far
    gft_error *error;
} save_reader;

static bool fail_at(const save_reader *from, gft_json_value node, const char *cause) {
    return gft_fail(from->error, "%s", cause) ||
           gft_json->locate(from->reader.document, node, from->error);
}

// The struct of that number, once `count` more of its values have been allowed; NULL on failure.
static const gft_type *admit_values(save_reader *from, gft_json_value node, uint32_t number,
                                    uint32_t count) {
    if (number - 1 >= from->schema.count || !from->schema.items[number - 1]->fields) {
        fail_at(from, node, "\"type\" is not the number of a struct in \"types\"");
        return NULL;
    }
    const gft_type *type = from->schema.items[number - 1];
    return scene_count_bytes(&from->bytes, type, count, from->error) ||
                   gft_json->locate(from->reader.document, node, from->error)
               ? type
               : NULL;
}

// An empty list stands for defaults. Even on failure, `values` is to be freed.
static bool read_values(save_reader *from, gft_json_value node, uint32_t count,
                        scene_values *values, gft_name *module) {
    scene_values_keys keys = {0};
    if (!gft_json->read(&from->reader, node, gft_type_of(scene_values_keys), &keys, from->error)) {
        return false;
    }
    *module = keys.module;
    const gft_type *type = admit_values(from, node, keys.type, count);
    if (!type) {
        return false;
    }
    *values = scene_values_make(scene->allocator, type, count);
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
           fail_at(from, node, "there must be one value for each entity");
}

static bool read_group(save_reader *from, gft_json_value node) {
    scene_group_keys keys = {0};
    if (!gft_json->read(&from->reader, node, gft_type_of(scene_group_keys), &keys, from->error)) {
        return false;
    }
    if (keys.count - 1 >= from->snapshot.header.ids.count - from->entities) {
        return fail_at(from, node, "the group is empty, or has more entities than there are ids");
    }
    from->entities += keys.count;
    const scene_group blank = {keys.owner, keys.count, .columns.allocator = scene->allocator};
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
                return fail_at(from, item, "the group has this component already");
            }
        }
    }
    return true;
}

static bool read_state(save_reader *from, gft_json_value node) {
    if (!gft_array_push(&from->snapshot.states, (scene_module_state){0})) {
        return gft_fail(from->error, "out of memory");
    }
    scene_module_state *state = &gft_array_last(&from->snapshot.states);
    return read_values(from, node, 1, &state->value, &state->module);
}

static bool read_capture(save_reader *from, gft_json_value node) {
    const bool read = read_state(from, node);
    if (read) {
        gft_array_last(&from->snapshot.states).is_capture = true;
    }
    return read;
}

static bool read_events(save_reader *from, gft_json_value node) {
    uint32_t count = 0;
    for (gft_json_value item = gft_json->first(gft_json->member(node, "values")); item;
         item = gft_json->next(item)) {
        count++;
    }
    if (!count || !gft_array_push(&from->snapshot.events, (scene_values){0})) {
        return count ? gft_fail(from->error, "out of memory")
                     : fail_at(from, node, "there are no events in \"values\"");
    }
    scene_values *events = &gft_array_last(&from->snapshot.events);
    gft_name unused;
    return read_values(from, node, count, events, &unused) &&
           (scene_is_world_event(events->type) ||
            fail_at(from, node, "a save cannot hold events of this type"));
}

// Moves `item` from the entry to the value of its last component.
static bool read_entry(save_reader *from, gft_json_value *item, scene_definition *definition) {
    const gft_json_value node = *item;
    scene_saved_entry saved = {0};
    if (!gft_json->read(&from->reader, node, gft_type_of(scene_saved_entry), &saved, from->error)) {
        return false;
    }
    if (saved.parent > definition->entries.count) {
        return fail_at(from, node, "a parent must come before its children");
    }
    const scene_entry entry = {.name = saved.name,
                               .parent = saved.parent,
                               .first_component = definition->components.count,
                               .component_count = saved.components};
    bool read =
        gft_array_push(&definition->entries, entry) || gft_fail(from->error, "out of memory");
    for (uint32_t i = 0; read && i < saved.components; i++) {
        uint32_t number = 0;
        read = gft_json->read(&from->reader, gft_json->next(*item), gft_type_of(uint32_t), &number,
                              from->error);
        *item = gft_json->next(gft_json->next(*item));
        const gft_type *type = read ? admit_values(from, node, number, 1) : NULL;
        read = type &&
               (scene_definition_add_component(definition, type, type->defaults) ||
                gft_fail(from->error, "out of memory")) &&
               gft_json->read(&from->reader, *item, type,
                              gft_array_last(&definition->components).value, from->error);
    }
    return read;
}

static bool read_source(save_reader *from, gft_json_value node) {
    scene_source_keys keys = {0};
    bool read =
        gft_json->read(&from->reader, node, gft_type_of(scene_source_keys), &keys, from->error);
    const scene_source blank = {.definition = {.entries.allocator = scene->allocator,
                                               .components.allocator = scene->allocator},
                                .resolved = keys.resolved,
                                .stored = true};
    read = read && (gft_array_push(&from->snapshot.sources, blank) ||
                    gft_fail(from->error, "out of memory"));
    for (gft_json_value item = gft_json->first(keys.entries); read && item;
         item = gft_json->next(item)) {
        read = read_entry(from, &item, &gft_array_last(&from->snapshot.sources).definition);
    }
    return read;
}

// Each load gets a copy of its source, which counts towards the limit.
static bool check_sources(save_reader *from, gft_json_value header) {
    const scene_snapshot *snapshot = &from->snapshot;
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < snapshot->header.files.count; i++) {
        const scene_bound_file *file = &snapshot->header.files.items[i];
        const scene_definition *definition =
            file->source - 1 < snapshot->sources.count
                ? &snapshot->sources.items[file->source - 1].definition
                : NULL;
        if (file->source && (!definition || definition->entries.count != file->bindings.count)) {
            return fail_at(from, header,
                           "a file's \"source\" is not the number of one that fits its bindings");
        }
        for (uint32_t component = 0; definition && component < definition->components.count;
             component++) {
            if (!scene_count_bytes(&bytes, definition->components.items[component].type, 1,
                                   from->error)) {
                return gft_json->locate(from->reader.document, header, from->error);
            }
        }
    }
    return true;
}

static bool read_each(save_reader *from, gft_json_value list,
                      bool (*read_one)(save_reader *from, gft_json_value node)) {
    bool read = true;
    for (gft_json_value node = gft_json->first(list); read && node; node = gft_json->next(node)) {
        read = read_one(from, node);
    }
    return read;
}

static bool read_save(save_reader *from, scene_save_keys *keys) {
    const gft_json_value root = gft_json->root(from->reader.document);
    if (!gft_json->member(root, "roster") || !gft_json->member(root, "groups")) {
        return fail_at(from, root, "this is not a save; a scene file is for gft_scene->load");
    }
    return gft_json->read(&from->reader, root, gft_type_of(scene_save_keys), keys, from->error) &&
           gft_resource->read_embedded(&from->reader, keys->resources, false, from->error) &&
           scene_schema_read(&from->reader, keys->types, &from->schema, from->error) &&
           gft_json->read(&from->reader, keys->roster, gft_type_of(scene_snapshot_header),
                          &from->snapshot.header, from->error) &&
           read_each(from, keys->groups, read_group) && read_each(from, keys->states, read_state) &&
           read_each(from, keys->captures, read_capture) &&
           read_each(from, keys->events, read_events) &&
           read_each(from, keys->sources, read_source) && check_sources(from, keys->roster);
}

static gft_json_document *parse_file(const char *path, gft_error *error) {
    gft_file file;
    gft_error cause;
    if (!gft_platform->read_file(path, scene->allocator, &file, &cause)) {
        gft_fail(error, "cannot open the save %s: %s", path, cause.message);
        return NULL;
    }
    gft_json_document *document = gft_json->parse(gft_file_bytes(file), path, error);
    gft_file_free(&file);
    return document;
}

static bool restore_save(save_reader *from, const char *path, const scene_save_keys *keys) {
    gft_error cause = {"out of memory"};
    if (!scene_convert_save(&from->snapshot, path) ||
        !scene_restore(&from->snapshot, true, &cause)) {
        return gft_fail(from->error, "cannot open the save %s: %s", path, cause.message);
    }
    if (!keys->sources) {
        scene_apply_new_fields(&from->schema);
    }
    return gft_resource->read_embedded(&from->reader, keys->resources, true, &cause) ||
           gft_fail(from->error, "only part of the save %s has been restored: %s", path,
                    cause.message);
}

bool scene_open_save(const char *path, gft_error *error) {
    if (!scene_may_save("gft_scene->open_save", error)) {
        return false;
    }
    gft_json_document *document = parse_file(path, error);
    save_reader from = {
        .reader = {.struct_size = sizeof from.reader, .document = document, .lease = true},
        .schema.allocator = scene->allocator,
        .snapshot = scene_snapshot_blank(scene->allocator),
        .error = error};
    scene_save_keys keys = {0};
    scene->saves.save_document = document;
    const bool read = document && gft_json->check_version(document, SCENE_SAVE_VERSION, error) &&
                      read_save(&from, &keys);
    scene->saves.save_document = NULL;
    const bool restored = read && restore_save(&from, path, &keys);
    if (!restored) {
        scene_mark_unread(path, true);
    }
    gft_json->close(document);
    scene_snapshot_free(&from.snapshot);
    gft_array_free(&from.schema);
    return restored;
}
