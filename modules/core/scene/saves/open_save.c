// Reads a save into a snapshot, and restores that. Nothing in the file is trusted.
//
// The running game is copied before it is replaced. With the save's components in memory too, that
// would make three worlds. So unless the running one is small, the components are only checked at
// first, and are read again straight into the new entities.
#include "saves.h"

#include <graft/platform.h>
#include <graft/timeline.h>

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
GFT_STRUCT(scene_values_keys,
    (gft_name, module), // of a state
    (uint32_t, type),
    (gft_json_value, rows), // of a component that only some of its group have
    (gft_json_value, values));

// How many times as many entities a save must have for the running world to count as small.
enum { SMALL_WORLD_FACTOR = 16 };

typedef struct save_reader {
    gft_json_document *document;
    gft_json_reader reader;
    scene_save_keys keys;
    gft_schema schema;
    scene_snapshot snapshot;
    uint64_t bytes;                 // of the values so far
    bool reads_twice;               // the components
    uint32_t entities;              // in the groups before the one in hand
    scene_group *group;             // in hand
    uint32_t components_left;       // of the source's entry in hand
    const gft_type *next_component; // whose number has been read, and not yet its value
    gft_error *error;
} save_reader;

// Where the items of a "values" go.
typedef struct destination {
    const save_reader *from;
    const gft_type *type; // as the save has it
    uint8_t *data;
    const scene_column *column; // or else to this component, of these entities of its group
    const gft_entity *entities;
} destination;

static bool fail_at(const save_reader *from, gft_json_value node, const char *cause) {
    return gft_fail(from->error, "%s", cause) ||
           gft_json->locate(from->reader.document, node, from->error);
}

static bool out_of_memory(const save_reader *from) {
    return gft_fail(from->error, "out of memory");
}

static bool read_as(const save_reader *from, gft_json_value node, const gft_type *type,
                    void *value) {
    return gft_json->read(&from->reader, node, type, value, from->error);
}

static bool read_each(save_reader *from, gft_json_value list, gft_json_item_fn read_one) {
    return gft_json->each(list, read_one, from, from->error);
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

// The type of the values, which are `count` or else none, for defaults. NULL on failure.
static const gft_type *read_values_keys(save_reader *from, gft_json_value node, uint32_t count,
                                        scene_values_keys *keys) {
    *keys = (scene_values_keys){0};
    const gft_type *type = read_as(from, node, gft_type_of(scene_values_keys), keys)
                               ? admit_values(from, node, keys->type, count)
                               : NULL;
    const uint32_t given = gft_json->count(keys->values);
    if (type && given && given != count) {
        fail_at(from, node, "there must be one value for each entity");
        return NULL;
    }
    return type;
}

static bool store_value(gft_json_value item, uint32_t index, void *context) {
    const destination *to = context;
    return read_as(to->from, item, to->type, to->data + (size_t)index * to->type->size);
}

static bool check_value(gft_json_value item, GFT_UNUSED uint32_t index, void *context) {
    const destination *to = context;
    const bool read = read_as(to->from, item, to->type, to->data);
    gft_types->release(to->type, to->data, 1);
    return read;
}

// Even on failure, `values` is to be freed.
static bool read_values(const save_reader *from, gft_json_value list, gft_json_item_fn read_one,
                        scene_values *values) {
    *values = scene_values_make(scene->allocator, values->type, values->count);
    return values->data ? gft_json->each(list, read_one,
                                         &(destination){from, values->type, .data = values->data},
                                         from->error)
                        : out_of_memory(from);
}

static bool check_values(const save_reader *from, gft_json_value list, const gft_type *type) {
    scene_values scratch = {.type = type, .count = 1};
    const bool read = read_values(from, list, check_value, &scratch);
    scene_values_free(scratch);
    return read;
}

static bool read_row(gft_json_value node, uint32_t index, void *context) {
    const save_reader *from = context;
    scene_column *column = &gft_array_last(&from->group->columns);
    uint32_t row = 0;
    return read_as(from, node, gft_type_of(uint32_t), &row) &&
           ((row < from->group->count && (!index || row > gft_array_last(&column->rows))) ||
            fail_at(from, node, "the rows must rise, and be below the group's \"count\"")) &&
           (gft_array_push(&column->rows, row) || out_of_memory(from));
}

// Whether the snapshot can do without the values. Those that need converting are always kept, since
// what they lose is logged before the world is replaced.
static bool may_leave(const save_reader *from, gft_json_value values, const gft_type *saved,
                      const gft_type *current) {
    return current->layout == saved->layout &&
           (gft_json->count(values) ? from->reads_twice
                                    : gft_types->equal(saved, saved->defaults, current->defaults));
}

static bool read_column(gft_json_value node, GFT_UNUSED uint32_t index, void *context) {
    save_reader *from = context;
    scene_group *group = from->group;
    const uint32_t rows = gft_json->count(gft_json->member(node, "rows"));
    const uint32_t count = rows ? rows : group->count;
    scene_values_keys keys;
    const gft_type *type = read_values_keys(from, node, count, &keys);
    if (!type) {
        return false;
    }
    if (keys.rows && !rows) {
        return fail_at(from, keys.rows, "expected a list of the rows that have this component");
    }
    for (uint32_t i = 0; i < group->columns.count; i++) {
        if (group->columns.items[i].values.type->name == type->name) {
            return fail_at(from, node, "the group has this component already");
        }
    }
    const gft_type *current = scene_current_type(type);
    const bool is_left = may_leave(from, keys.values, type, current);
    const scene_column column = {{.type = is_left ? current : type, .count = count},
                                 .rows.allocator = scene->allocator};
    return (gft_array_push(&group->columns, column) || out_of_memory(from)) &&
           read_each(from, keys.rows, read_row) &&
           (is_left ? check_values(from, keys.values, type)
                    : read_values(from, keys.values, store_value,
                                  &gft_array_last(&group->columns).values));
}

static bool read_group(gft_json_value node, GFT_UNUSED uint32_t index, void *context) {
    save_reader *from = context;
    scene_group_keys keys = {0};
    if (!read_as(from, node, gft_type_of(scene_group_keys), &keys)) {
        return false;
    }
    if (keys.count - 1 >= from->snapshot.header.ids.count - from->entities) {
        return fail_at(from, node, "the group is empty, or has more entities than there are ids");
    }
    from->entities += keys.count;
    const scene_group blank = {keys.owner, keys.count, .columns.allocator = scene->allocator};
    if (!gft_array_push(&from->snapshot.groups, blank)) {
        return out_of_memory(from);
    }
    from->group = &gft_array_last(&from->snapshot.groups);
    return read_each(from, keys.components, read_column);
}

static bool read_state(gft_json_value node, GFT_UNUSED uint32_t index, void *context) {
    save_reader *from = context;
    scene_values_keys keys;
    const gft_type *type = read_values_keys(from, node, 1, &keys);
    const scene_module_state state = {keys.module, .value = {.type = type, .count = 1}};
    return type && (gft_array_push(&from->snapshot.states, state) || out_of_memory(from)) &&
           read_values(from, keys.values, store_value,
                       &gft_array_last(&from->snapshot.states).value);
}

static bool read_capture(gft_json_value node, uint32_t index, void *context) {
    save_reader *from = context;
    const bool read = read_state(node, index, from);
    if (read) {
        gft_array_last(&from->snapshot.states).is_capture = true;
    }
    return read;
}

static bool read_events(gft_json_value node, GFT_UNUSED uint32_t index, void *context) {
    save_reader *from = context;
    const uint32_t count = gft_json->count(gft_json->member(node, "values"));
    if (!count) {
        return fail_at(from, node, "there are no events in \"values\"");
    }
    scene_values_keys keys;
    const scene_values events = {.type = read_values_keys(from, node, count, &keys),
                                 .count = count};
    return events.type &&
           (gft_capture->is_saved(events.type) ||
            fail_at(from, node, "a save cannot hold events of this type")) &&
           (gft_array_push(&from->snapshot.events, events) || out_of_memory(from)) &&
           read_values(from, keys.values, store_value, &gft_array_last(&from->snapshot.events));
}

static bool read_entry(save_reader *from, gft_json_value node, scene_definition *definition) {
    scene_saved_entry saved = {0};
    if (!read_as(from, node, gft_type_of(scene_saved_entry), &saved)) {
        return false;
    }
    if (saved.parent > definition->entries.count) {
        return fail_at(from, node, "a parent must come before its children");
    }
    from->components_left = saved.components;
    const scene_entry entry = {.name = saved.name,
                               .parent = saved.parent,
                               .first_component = definition->components.count,
                               .component_count = saved.components};
    return gft_array_push(&definition->entries, entry) || out_of_memory(from);
}

// Each entry is followed by its components, each as its type's number and its value.
static bool read_source_item(gft_json_value node, GFT_UNUSED uint32_t index, void *context) {
    save_reader *from = context;
    scene_definition *definition = &gft_array_last(&from->snapshot.sources).definition;
    const gft_type *type = from->next_component;
    if (!from->components_left) {
        return read_entry(from, node, definition);
    }
    if (!type) {
        uint32_t number = 0;
        from->next_component = read_as(from, node, gft_type_of(uint32_t), &number)
                                   ? admit_values(from, node, number, 1)
                                   : NULL;
        return from->next_component != NULL;
    }
    from->next_component = NULL;
    from->components_left--;
    return (scene_definition_add_component(definition, type, type->defaults) ||
            out_of_memory(from)) &&
           read_as(from, node, type, gft_array_last(&definition->components).value);
}

static bool read_source(gft_json_value node, GFT_UNUSED uint32_t index, void *context) {
    save_reader *from = context;
    scene_source_keys keys = {0};
    if (!read_as(from, node, gft_type_of(scene_source_keys), &keys)) {
        return false;
    }
    const scene_source blank = {.definition = {.entries.allocator = scene->allocator,
                                               .components.allocator = scene->allocator},
                                .resolved = keys.resolved,
                                .stored = true};
    return (gft_array_push(&from->snapshot.sources, blank) || out_of_memory(from)) &&
           read_each(from, keys.entries, read_source_item) &&
           (!from->components_left ||
            fail_at(from, keys.entries, "the last entry has fewer components than it says"));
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

static bool expand(const save_reader *from, gft_json_value *node) {
    return !*node || (*node = gft_json->expand(from->document, *node, from->error)) != NULL;
}

static bool read_header(save_reader *from) {
    scene_save_keys *keys = &from->keys;
    const gft_json_value root = gft_json->root(from->document);
    if (!gft_json->member(root, "roster") || !gft_json->member(root, "groups")) {
        return fail_at(from, root, "this is not a save; a scene file is for gft_scene->load");
    }
    return read_as(from, root, gft_type_of(scene_save_keys), keys) &&
           expand(from, &keys->resources) && expand(from, &keys->types) &&
           gft_resource->read_embedded(&from->reader, keys->resources, false, from->error) &&
           gft_json->read_schema(&from->reader, keys->types, &from->schema, from->error) &&
           read_as(from, keys->roster, gft_type_of(scene_snapshot_header), &from->snapshot.header);
}

static bool read_save(save_reader *from) {
    if (!gft_json->check_version(from->document, SCENE_SAVE_VERSION, from->error) ||
        !read_header(from)) {
        return false;
    }
    const scene_save_keys *keys = &from->keys;
    from->reads_twice = gft_ecs->count() > from->snapshot.header.ids.count / SMALL_WORLD_FACTOR;
    return read_each(from, keys->groups, read_group) && read_each(from, keys->states, read_state) &&
           read_each(from, keys->captures, read_capture) &&
           read_each(from, keys->events, read_events) &&
           read_each(from, keys->sources, read_source) && check_sources(from, keys->roster);
}

static bool fill_component(gft_json_value item, uint32_t index, void *context) {
    const destination *to = context;
    void *value =
        gft_ecs->get(to->entities[scene_column_row(to->column, index)], to->column->values.type);
    return value ? read_as(to->from, item, to->type,
                           memcpy(value, to->type->defaults, to->type->size))
                 : out_of_memory(to->from);
}

#define CHANGED "the file changed while it was being read"

static bool fill_column(gft_json_value node, uint32_t index, void *context) {
    save_reader *from = context;
    const scene_column *column = &from->group->columns.items[index];
    scene_values_keys keys;
    if (column->values.data) {
        return true;
    }
    const gft_type *type = read_values_keys(from, node, column->values.count, &keys);
    destination to = {from, type, .column = column,
                      .entities = &from->snapshot.header.ids.items[from->entities]};
    return type && (type->layout == column->values.type->layout || fail_at(from, node, CHANGED)) &&
           gft_json->each(keys.values, fill_component, &to, from->error);
}

static bool fill_group(gft_json_value node, uint32_t index, void *context) {
    save_reader *from = context;
    const gft_json_value columns = gft_json->member(node, "components");
    from->group = &from->snapshot.groups.items[index];
    const bool filled = gft_json->count(columns) == from->group->columns.count
                            ? read_each(from, columns, fill_column)
                            : fail_at(from, node, CHANGED);
    from->entities += from->group->count;
    return filled;
}

static bool fill_groups(void *context, gft_error *error) {
    save_reader from = *(const save_reader *)context;
    from.error = error;
    from.bytes = from.entities = 0;
    scene->saves.save_document = from.document;
    const bool filled = !from.reads_twice || read_each(&from, from.keys.groups, fill_group);
    scene->saves.save_document = NULL;
    return filled;
}

static bool restore_save(save_reader *from, const char *path) {
    gft_error cause = {"out of memory"};
    if (!scene_convert_save(&from->snapshot, path) ||
        !scene_restore_save(&from->snapshot, fill_groups, from, &cause)) {
        return gft_fail(from->error, "cannot open the save %s: %s", path, cause.message);
    }
    gft_timeline->edited(gft_path_name(path));
    if (!from->keys.sources) {
        scene_apply_new_fields(&from->schema);
    }
    return gft_resource->read_embedded(&from->reader, from->keys.resources, true, &cause) ||
           gft_fail(from->error, "only part of the save %s has been restored: %s", path,
                    cause.message);
}

static gft_json_document *open_document(const char *path, gft_error *error) {
    gft_json_document *document = gft_json->stream_file(path, error);
    if (!document && error && gft_platform->entry_kind(path) != GFT_ENTRY_FILE) {
        gft_fail(error, "cannot open the save %s", error->message);
    }
    return document;
}

bool scene_open_save(const char *path, gft_error *error) {
    if (!scene_may_save("gft_scene->open_save", error)) {
        return false;
    }
    gft_path copy;
    path = scene_save_as_opened(path, &copy);
    gft_json_document *document = open_document(path, error);
    save_reader from = {
        .document = document,
        .reader = {.struct_size = sizeof from.reader, .document = document, .lease = true},
        .schema.allocator = scene->allocator,
        .snapshot = scene_snapshot_blank(scene->allocator),
        .error = error};
    scene->saves.save_document = document;
    const bool read = document && read_save(&from);
    scene->saves.save_document = NULL;
    const bool restored = read && restore_save(&from, path);
    if (!restored) {
        scene_mark_unread(path, true);
    }
    gft_json->close(document);
    scene_snapshot_free(&from.snapshot);
    gft_array_free(&from.schema);
    return restored;
}
