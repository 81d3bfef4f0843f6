// The loader of scene files. It streams through the entities once. References are resolved at the
// end, so that they can lead forwards.
#include "parser.h"

GFT_STRUCT(scene_file_keys,
    (gft_json_value, entities) help("Those at the top; a prefab has one")
        schema({"type": "array", "items": {"$ref": "#/definitions/scene_entity_keys"}}));

// These two are only for the schema, since any key of an entity may be a component.
GFT_STRUCT(scene_entity_keys,
    (gft_name, name) help("Siblings may share one"),
    (gft_json_value, children) help("The entities below it")
        schema({"type": "array", "items": {"$ref": "#/definitions/scene_entity_keys"}}),
    (gft_name, parent) help("In place of nesting: the path of an entity earlier in the file"),
    (gft_name, prefab) help("A file whose entity it becomes, with all that is below that"),
    (gft_json_value, overrides) help("Components for the entities in the prefab, by their paths")
        schema({"type": "object", "additionalProperties": {"$ref": "#/definitions/scene_override"}}),
    (gft_json_value, components) schema(components));
GFT_STRUCT(scene_override, (gft_json_value, components) schema(components));

static bool read_parent(const parser *from, gft_json_value entity, uint32_t *parent) {
    const gft_json_value node = gft_json->member(entity, "parent");
    *parent = from->within;
    if (!node) {
        return true;
    }
    if (from->within) {
        return fail_at(from, node, "an entity among \"children\" has a parent already");
    }
    if (gft_json->kind(node) != GFT_JSON_TEXT) {
        return fail_at(from, node, "expected the path of an entity above this one in the file");
    }
    gft_error *error = &from->load->error;
    *parent = scene_path_index_find(&from->paths, 0, gft_json->text(node), error);
    return *parent ||
           gft_fail(error, "a parent must come before its children: %s", error->message) ||
           locate_error(from, node);
}

// Lists the entity, and the rest of its prefab.
static bool list_entries(parser *from, gft_json_value entity) {
    if (gft_json->kind(entity) != GFT_JSON_OBJECT) {
        return fail_at(from, entity, "expected an entity, such as {\"name\": \"ship\"}");
    }
    const gft_json_value name = gft_json->member(entity, "name");
    const gft_json_value prefab = gft_json->member(entity, "prefab");
    if (!prefab && gft_json->member(entity, "overrides")) {
        return fail_at(from, entity, "\"overrides\" is for an entity that has a \"prefab\"");
    }
    scene_entry entry = {0};
    if ((name && !gft_json->read(&from->reader, name, gft_type_of(gft_name), &entry.name,
                                 &from->load->error)) ||
        !read_parent(from, entity, &entry.parent)) {
        return false;
    }
    return prefab ? scene_list_prefab(from, entity, entry)
                  : scene_list_entry(from, (source){0}, entry);
}

// Puts the entity's name in place of the path to it, which begins the message.
static void name_entity(const parser *from, gft_error *error) {
    const char *rest = error->message;
    while ((strncmp(rest, "entities[", 9) == 0 || strncmp(rest, "children[", 9) == 0) &&
           strstr(rest, "].")) {
        rest = strstr(rest, "].") + 2;
    }
    if (from->imported_from.text) {
        gft_fail(error, "%s: %s", from->imported_from.text, rest);
    } else {
        gft_fail(error, "the node \"%s\": %s", gft_name_text(from->named), rest);
    }
}

// Fails, or if the settings allow it, warns. Other programs put keys of their own in their files.
static bool skip_or_refuse_unknown(parser *from, gft_json_value node, gft_spelling *spelling) {
    scene_consider_reserved(spelling);
    // Stricter than for a hint, or a game's own "Bob" would be taken for a misspelt "box".
    const bool near_miss = spelling->nearest && spelling->distance <= strlen(spelling->wanted) / 4;
    const bool skip = from->is_import || (settings->skip_unknown_components && !near_miss);
    from->unknown = skip ? SCENE_UNKNOWN_SKIPPED : SCENE_UNKNOWN_COMPONENT;
    gft_error warning = {""};
    gft_error *error = skip ? &warning : &from->load->error;
    gft_fail(error, "unknown component \"%s\"%s%s", spelling->wanted,
             skip ? " is skipped: no module in this run declares it" : "",
             (skip ? near_miss : spelling->nearest != NULL) ? gft_names->hint(spelling)
             : skip                                         ? ""
                    : "; add the module that declares it to the set");
    gft_json->locate(from->reader.document, node, error);
    if (from->is_import) {
        name_entity(from, error);
    }
    if (skip) {
        gft_resource->warn(from->load, warning.message);
    }
    return skip;
}

static bool is_marked(const parser *from, gft_json_value node, const char *mark) {
    return from->is_import && *gft_json->key(node) == *mark;
}

// `type` becomes NULL for a key that is skipped.
static bool find_type(parser *from, gft_json_value node, const gft_type **type) {
    const char *key = gft_json->key(node);
    const gft_type *const *known = gft_map_get(&from->types, gft_hash_text(key));
    if (known) {
        *type = *known;
        return true;
    }
    const bool is_optional = is_marked(from, node, GFT_IF_DECLARED);
    gft_spelling spelling = {.wanted =
                                 key + (is_optional || is_marked(from, node, GFT_IF_PRESENT))};
    *type = gft_types->find(spelling.wanted, &spelling);
    if (!*type && spelling.wanted != key) {
        from->unknown = is_optional ? SCENE_UNKNOWN_SKIPPED : from->unknown;
    } else if (!*type && !skip_or_refuse_unknown(from, node, &spelling)) {
        return false;
    }
    if (*type && (*type)->name == gft_type_of(gft_world_transform)->name) {
        return fail_at(from, node, "a world transform is computed; set \"transform\" instead");
    }
    if (*type && !gft_types->share(*type, &from->load->error)) {
        return locate_error(from, node);
    }
    const gft_type **kept = gft_map_put(&from->types, gft_hash_text(key));
    if (kept) {
        *kept = *type;
    }
    return kept || out_of_memory(from);
}

// The index of the entry's component of that type among all components; their count if it has none.
static uint32_t find_component(const parser *from, const scene_entry *entry, const gft_type *type) {
    const scene_definition *definition = &from->paths.definition;
    uint32_t at = entry->first_component;
    while (at < definition->components.count &&
           definition->components.items[at].type->name != type->name) {
        at++;
    }
    return at;
}

static bool read_value(parser *from, gft_json_value node, const gft_type *type, void *value) {
    uint32_t unknown_keys = 0;
    gft_json_reader reader = from->reader;
    reader.unknown_keys = &unknown_keys;
    const bool read = gft_json->read(&reader, node, type, value, &from->load->error);
    if (unknown_keys) {
        from->unknown = SCENE_UNKNOWN_FIELD;
    }
    return read;
}

// The key is read over what the entry has from its prefab, or else over the defaults.
static bool read_component(parser *from, const scene_entry *entry, gft_json_value node,
                           const gft_type *type) {
    scene_definition *definition = &from->paths.definition;
    const uint32_t at = find_component(from, entry, type);
    const bool inherited = at < definition->components.count;
    if (!inherited && is_marked(from, node, GFT_IF_PRESENT)) {
        return true;
    }
    if ((inherited || from->is_import) && gft_json->kind(node) == GFT_JSON_NULL) {
        if (inherited) {
            gft_array_remove(&definition->components, at);
        }
        return true;
    }
    void *value =
        inherited ? definition->components.items[at].value : scene_add_component(from, type);
    return value && read_value(from, node, type, value) &&
           (scene_mark_containers(type, value, from->load->allocator) ||
            fail_at(from, node, "a struct with a gft_json_value in it cannot be a component"));
}

static bool is_component(const parser *from, const char *key) {
    return !gft_is_reserved_key(key) && !(from->is_import && strcmp(key, GFT_IMPORTED_FROM) == 0);
}

// Reads the components of the next entry from an object, which may be NULL.
static bool read_components(parser *from, gft_json_value object) {
    const scene_definition *definition = &from->paths.definition;
    const source *place = &from->sources.items[from->entries_read];
    scene_entry *entry = &definition->entries.items[from->entries_read++];
    entry->first_component = definition->components.count;
    from->seen.count = 0;
    if (place->prefab ? !scene_inherit_components(from, place)
                      : !scene_add_component(from, gft_type_of(gft_transform))) {
        return false;
    }
    for (gft_json_value node = gft_json->first(object); node; node = gft_json->next(node)) {
        const gft_type *type = NULL;
        if (is_component(from, gft_json->key(node)) && !find_type(from, node, &type)) {
            return false;
        }
        for (uint32_t i = 0; !from->is_import && i < from->seen.count; i++) {
            if (from->seen.items[i] == type) {
                return fail_at(from, node, "the entity has this component already; merge the two");
            }
        }
        if (type && !((gft_array_push(&from->seen, type) || out_of_memory(from)) &&
                      read_component(from, entry, node, type))) {
            return false;
        }
    }
    // A copy of a container goes on the original's allocator, and the load's goes with this version
    // of the file. So the containers, which never change again, are marked as the runtime heap's.
    for (uint32_t i = entry->first_component; i < definition->components.count; i++) {
        const scene_component component = definition->components.items[i];
        if (component.type->has_containers) {
            scene_mark_containers(component.type, component.value, (gft_allocator){0});
        }
    }
    entry->component_count = definition->components.count - entry->first_component;
    return true;
}

// Reads the entries below the top of a prefab, of which there are `count`.
static bool read_prefab_entries(parser *from, gft_json_value overrides, uint32_t count) {
    from->overrides.count = 0;
    for (gft_json_value node = gft_json->first(overrides); node; node = gft_json->next(node)) {
        if (!gft_array_push(&from->overrides, node)) {
            return out_of_memory(from);
        }
    }
    bool read = true;
    for (uint32_t i = 0; read && i < count; i++) {
        const uint32_t override = from->sources.items[from->entries_read].override;
        read = read_components(from, override ? from->overrides.items[override - 1] : NULL);
    }
    return read;
}

static bool read_entity(gft_json_value entity, GFT_UNUSED uint32_t index, void *context) {
    parser *from = context;
    const gft_json_value children = gft_json->member(entity, "children");
    if (children && gft_json->kind(children) != GFT_JSON_ARRAY) {
        return fail_at(from, children, "expected an array of entities");
    }
    const uint32_t within = from->within, number = from->entries_read + 1;
    if (from->is_import) {
        from->imported_from =
            gft_names->intern(gft_json->text(gft_json->member(entity, GFT_IMPORTED_FROM)));
    }
    if (number > from->sources.count && !list_entries(from, entity)) {
        return false;
    }
    const scene_definition *prefab = from->sources.items[number - 1].prefab;
    from->within = number;
    from->named = from->paths.definition.entries.items[number - 1].name;
    const bool read = read_components(from, entity) &&
                      (!prefab || read_prefab_entries(from, gft_json->member(entity, "overrides"),
                                                      prefab->entries.count - 1)) &&
                      gft_json->each(children, read_entity, from, &from->load->error);
    from->within = within;
    return read;
}

static bool read_entities(parser *from, gft_json_value entities) {
    from->entries_read = from->paths.definition.components.count = 0;
    return gft_json->each(entities, read_entity, from, &from->load->error);
}

static bool read_document(parser *from) {
    const gft_json_value root = gft_json->root(from->reader.document);
    scene_file_keys keys = {0};
    if (!gft_json->read(&from->reader, root, gft_type_of(scene_file_keys), &keys,
                        &from->load->error)) {
        return false;
    }
    if (gft_json->kind(keys.entities) != GFT_JSON_ARRAY) {
        return fail_at(from, keys.entities ? keys.entities : root,
                       "a scene needs \"entities\" to be an array: {\"entities\": [{...}]}");
    }
    // Naming a resource loads it, and that may be another scene.
    scene_path_index *outer = scene->files.paths;
    scene->files.paths = &from->paths;
    // If a reference leads nowhere, a second reading fails at it, and so says where it is.
    bool found = false;
    const bool read = read_entities(from, keys.entities) &&
                      scene_complete_references(from, &found) &&
                      (found || read_entities(from, keys.entities));
    scene->files.paths = outer;
    return read;
}

static bool publish(gft_load *load, gft_scene_file_data file) {
    gft_scene_file_data *data = gft_new(load->allocator, gft_scene_file_data, 1);
    if (!data) {
        return gft_fail(&load->error, "out of memory");
    }
    *data = file;
    load->data = data;
    return true;
}

bool scene_placeholder(gft_load *load) {
    return publish(load, (gft_scene_file_data){0});
}

static bool parse(gft_load *load, gft_bytes text, bool is_import) {
    scene_set_unknown(load->resource, SCENE_UNKNOWN_NOTHING);
    gft_json_document *document =
        gft_json->stream_text(text, is_import ? NULL : load->path, &load->error);
    if (!document) {
        return false;
    }
    parser from = {
        .load = load,
        .reader = {.struct_size = sizeof from.reader,
                   .document = document,
                   .allocator = load->allocator,
                   .holder = load->resource},
        .paths = {.definition = {.entries.allocator = load->allocator,
                                 .components.allocator = load->allocator},
                  .name_groups.allocator = load->scratch,
                  .document = document,
                  .is_growing = true,
                  .put_off.allocator = load->scratch,
                  .leaving.allocator = load->scratch},
        .file = {.prefabs.allocator = load->allocator, .spans.allocator = load->allocator},
        .seen.allocator = load->scratch,
        .overrides.allocator = load->scratch,
        .sources.allocator = load->scratch,
        .types.allocator = load->scratch,
        .is_import = is_import};
    const bool read =
        gft_json->check_version(document, SCENE_VERSION, &load->error) && read_document(&from);
    gft_json->close(document);
    // Declaring a skipped component does not help a file that has failed for another reason.
    if (read || from.unknown != SCENE_UNKNOWN_SKIPPED) {
        scene_set_unknown(load->resource, from.unknown);
    }
    if (!read && is_import) {
        name_entity(&from, &load->error);
    }
    if (!read) {
        scene_keep_failed_prefabs(load->resource, &from.file);
    }
    from.file.definition = from.paths.definition;
    return read && publish(load, from.file);
}

bool scene_parse(gft_load *load) {
    return parse(load, load->bytes, false);
}

typedef struct import_call {
    gft_load *load;
    gft_bytes text;
    bool succeeded;
} import_call;

static void run_import(void *context) {
    import_call *call = context;
    call->succeeded = parse(call->load, call->text, true);
}

// What a failed file keeps loaded is held by this module, and not by the one whose loader calls.
bool scene_import(gft_load *load, gft_bytes text) {
    import_call call = {load, text, false};
    return gft_host->run_as(gft_self, run_import, &call) && call.succeeded;
}
