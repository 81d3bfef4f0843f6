// Copies of definitions, which are kept in the layouts that their components have now.
#include "files.h"

const gft_type *scene_current_type(const gft_type *type) {
    const gft_type *declared = gft_types->find(type->name, NULL);
    return declared && declared->name == type->name ? declared : type;
}

bool scene_definition_is_prefab(const scene_definition *definition) {
    uint32_t tops = 0;
    for (uint32_t i = 0; i < definition->entries.count; i++) {
        tops += definition->entries.items[i].parent == 0;
    }
    return tops == 1;
}

// By gft_type.index, so that each type is looked up once.
typedef GFT_MAP(const gft_type *) type_cache;

static const gft_type *current_type(type_cache *cache, const gft_type *type) {
    const gft_type **current = gft_map_put(cache, type->index);
    if (current && !*current) {
        *current = scene_current_type(type);
    }
    return current ? *current : NULL;
}

static bool convert_component(gft_allocator allocator, scene_component *out,
                              const scene_component *in, const gft_type *type) {
    void *value = type ? gft_allocate_zeroed(allocator, 1, type->size) : NULL;
    if (!value) {
        return false;
    }
    if (!gft_types->convert(type, value, in->type, in->value, 1)) {
        gft_free(allocator, value, type->size);
        return false;
    }
    *out = (scene_component){type, value};
    return true;
}

static void free_component(gft_allocator allocator, scene_component component) {
    gft_types->release(component.type, component.value, 1);
    gft_free(allocator, component.value, component.type->size);
}

bool scene_definition_copy(scene_definition *copy, const scene_definition *original,
                           gft_allocator allocator, bool migrate) {
    copy->entries.allocator = copy->components.allocator = allocator;
    if (!gft_array_resize(&copy->entries, original->entries.count) ||
        !gft_array_reserve(&copy->components, original->components.count)) {
        return false;
    }
    for (uint32_t i = 0; i < original->entries.count; i++) {
        copy->entries.items[i] = original->entries.items[i];
    }
    type_cache cache = {.allocator = allocator};
    for (uint32_t i = 0; i < original->components.count; i++) {
        const scene_component *component = &original->components.items[i];
        if (!convert_component(allocator, &copy->components.items[i], component,
                               migrate ? current_type(&cache, component->type) : component->type)) {
            break;
        }
        copy->components.count++;
    }
    gft_map_free(&cache);
    return copy->components.count == original->components.count;
}

bool scene_definition_add_component(scene_definition *copy, const gft_type *type,
                                    const void *value) {
    const scene_component original = {type, (void *)value};
    const bool added =
        gft_array_reserve(&copy->components, (size_t)copy->components.count + 1) &&
        convert_component(copy->components.allocator,
                          &copy->components.items[copy->components.count], &original, type);
    copy->components.count += added;
    return added;
}

const scene_component *scene_definition_component(const scene_definition *definition,
                                                  const scene_entry *entry, const gft_type *type) {
    for (uint32_t i = 0; entry && i < entry->component_count; i++) {
        const scene_component *component =
            &definition->components.items[entry->first_component + i];
        if (component->type->name == type->name) {
            return component;
        }
    }
    return NULL;
}

static void resolve_reference(const gft_type *type, gft_handle *handle, void *context) {
    const scene_definition *definition = context;
    if (type->name == gft_type_of(gft_entity)->name &&
        handle->index - 1 < definition->entries.count) {
        *handle = gft_handle_of(definition->entries.items[handle->index - 1].entity);
    }
}

void scene_definition_resolve_value(const scene_definition *definition, const gft_type *type,
                                    void *value) {
    gft_types->each_handle(type, value, resolve_reference, (void *)definition);
}

void scene_definition_resolve(scene_definition *copy) {
    for (uint32_t i = 0; i < copy->components.count; i++) {
        const scene_component component = copy->components.items[i];
        scene_definition_resolve_value(copy, component.type, component.value);
    }
}

bool scene_definition_is_current(const scene_definition *definition) {
    for (uint32_t i = 0; i < definition->components.count; i++) {
        const gft_type *type = definition->components.items[i].type;
        if (scene_current_type(type) != type) {
            return false;
        }
    }
    return true;
}

// The values that an edit of the struct drops come back if that edit is undone, as they do for the
// entity's own component.
static bool migrate_component(gft_allocator allocator, scene_component *component,
                              const gft_type *type, gft_entity entity) {
    void *value = type ? gft_allocate_zeroed(allocator, 1, type->size) : NULL;
    if (!value) {
        return false;
    }
    if (!gft_types->migrate(&(gft_migration){.owner = gft_self,
                                             .to = type,
                                             .out = value,
                                             .from = component->type,
                                             .in = component->value,
                                             .ids = &gft_handle_of(entity),
                                             .count = 1})) {
        gft_free(allocator, value, type->size);
        return false;
    }
    free_component(allocator, *component);
    *component = (scene_component){type, value};
    return true;
}

bool scene_definition_migrate(scene_definition *copy) {
    type_cache cache = {.allocator = scene->allocator};
    bool migrated = true;
    for (uint32_t e = 0; e < copy->entries.count; e++) {
        const scene_entry *entry = &copy->entries.items[e];
        for (uint32_t i = 0; migrated && i < entry->component_count; i++) {
            scene_component *component = &copy->components.items[entry->first_component + i];
            const gft_type *type = current_type(&cache, component->type);
            if (type != component->type) {
                gft_array_free(&copy->chunks.chunks);
            }
            migrated = type == component->type || migrate_component(copy->components.allocator,
                                                                    component, type, entry->entity);
        }
    }
    gft_map_free(&cache);
    return migrated;
}

void scene_definition_free(scene_definition *copy) {
    for (uint32_t i = 0; i < copy->components.count; i++) {
        free_component(copy->components.allocator, copy->components.items[i]);
    }
    gft_array_free(&copy->components);
    gft_array_free(&copy->entries);
    gft_array_free(&copy->chunks.chunks);
}
