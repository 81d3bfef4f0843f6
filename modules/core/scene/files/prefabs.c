// Writes prefabs out into the file that uses them, so that an edit of either is one difference.
#include "parser.h"

// Prefabs within prefabs multiply, so a few short files could otherwise fill the memory.
enum { MAX_ENTRIES = 1 << 21, MAX_PREFAB_ENTRIES = 1 << 16 };

static bool note_use(parser *from, scene_prefab_use use) {
    for (uint32_t i = from->file.prefabs.count; i-- > 0;) {
        if (gft_same(from->file.prefabs.items[i].prefab, use.prefab)) {
            return true;
        }
    }
    return gft_array_push(&from->file.prefabs, use) || out_of_memory(from);
}

// NULL, with the cause but not the place as the load's error, on failure.
static const scene_definition *open_prefab(parser *from, const char *path) {
    gft_error *error = &from->load->error;
    gft_error refusal;
    const gft_handle prefab =
        gft_resource->depend(from->load, gft_type_of(gft_scene_file), path, &refusal);
    const gft_resource_info info = gft_resource->info(prefab);
    if (!gft_is_null(prefab) && !note_use(from, (scene_prefab_use){prefab, info.version})) {
        return NULL;
    }
    const scene_definition *definition =
        &gft_scene_file_get(gft_handle_as(gft_scene_file, prefab))->definition;
    if (!scene_definition_is_prefab(definition)) {
        from->unknown = info.error ? scene_unknown_of(prefab) : SCENE_UNKNOWN_NOTHING;
        gft_fail(error, "the prefab \"%.200s\" cannot be used: %s", path,
                 gft_is_null(prefab) ? refusal.message
                 : info.error        ? info.error
                                     : "it must have exactly one entity at the top");
    } else if (definition->entries.count > MAX_PREFAB_ENTRIES) {
        gft_fail(error, "the prefab \"%s\" has more than %d entities", path, MAX_PREFAB_ENTRIES);
    } else if (from->sources.count + definition->entries.count > MAX_ENTRIES) {
        gft_fail(error, "with its prefabs the file has more than %d entities", MAX_ENTRIES);
    } else if (gft_array_push(&from->file.spans,
                              (scene_prefab_span){from->sources.count + 1,
                                                  definition->entries.count, prefab}) ||
               out_of_memory(from)) {
        return definition;
    }
    return NULL;
}

static bool note_override(parser *from, gft_json_value node, uint32_t top, uint32_t override) {
    if (gft_json->kind(node) != GFT_JSON_OBJECT) {
        return fail_at(from, node, "expected components, such as {\"transform\": {\"scale\": 2}}");
    }
    for (gft_json_value key = gft_json->first(node); key; key = gft_json->next(key)) {
        if (gft_is_reserved_key(gft_json->key(key))) {
            return fail_at(from, key, "an override holds only components");
        }
    }
    const uint32_t number =
        scene_path_index_find(&from->paths, top, gft_json->key(node), &from->load->error);
    if (!number) {
        return locate_error(from, node);
    }
    if (from->sources.items[number - 1].override) {
        return fail_at(from, node, "this entity is overridden twice; merge the two");
    }
    from->sources.items[number - 1].override = override;
    return true;
}

bool scene_list_prefab(parser *from, gft_json_value entity, scene_entry entry) {
    const gft_json_value path = gft_json->member(entity, "prefab");
    const gft_json_value overrides = gft_json->member(entity, "overrides");
    if (gft_json->kind(path) != GFT_JSON_TEXT) {
        return fail_at(from, path, "expected the path of a prefab, such as \"tree.prefab.json\"");
    }
    if (overrides && gft_json->kind(overrides) != GFT_JSON_OBJECT) {
        return fail_at(from, overrides, "expected an object whose keys are paths in the prefab");
    }
    const scene_definition *prefab = open_prefab(from, gft_json->text(path));
    if (!prefab) {
        return locate_error(from, path);
    }
    source place = {.prefab = prefab, .shift = from->sources.count};
    entry.name = entry.name.text ? entry.name : prefab->entries.items[0].name;
    for (place.original = 1; place.original <= prefab->entries.count; place.original++) {
        const scene_entry *original = &prefab->entries.items[place.original - 1];
        if (original->parent) {
            entry = (scene_entry){.name = original->name, .parent = original->parent + place.shift};
        }
        if (!scene_list_entry(from, place, entry)) {
            return false;
        }
    }
    uint32_t override = 0;
    for (gft_json_value node = gft_json->first(overrides); node; node = gft_json->next(node)) {
        if (!note_override(from, node, place.shift + 1, ++override)) {
            return false;
        }
    }
    return true;
}

static void shift_reference(const gft_type *type, gft_handle *handle, void *context) {
    if (type->name == gft_type_of(gft_entity)->name && !gft_is_null(*handle)) {
        handle->index += *(const uint32_t *)context;
    }
}

bool scene_inherit_components(parser *from, const source *place) {
    const scene_entry *original = &place->prefab->entries.items[place->original - 1];
    uint32_t shift = place->shift;
    for (uint32_t i = 0; i < original->component_count; i++) {
        const scene_component component =
            place->prefab->components.items[original->first_component + i];
        const gft_type *type = scene_current_type(component.type);
        void *value = scene_add_component(from, type);
        // A copy's containers go where the original's say that they are.
        scene_mark_containers(component.type, component.value, from->load->allocator);
        const bool copied =
            value && gft_types->convert(type, value, component.type, component.value, 1);
        scene_mark_containers(component.type, component.value, (gft_allocator){0});
        if (!copied) {
            return out_of_memory(from);
        }
        gft_types->each_handle(type, value, shift_reference, &shift);
    }
    return true;
}
