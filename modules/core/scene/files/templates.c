// Makes the entities of a definition, each with one call of the ECS. A component that is observed
// is set afterwards, so that its observers find names, parents and references in place. So are all
// that follow it in the file, whose fields thus go over whatever those observers have set.
#include "files.h"

// The ECS is told before this many entities are made, or more.
enum { LARGE_ENTRIES = 1024 };

// Each entry may have scene_member and gft_world_transform besides its own.
static size_t most_columns(const scene_definition *definition) {
    return definition->components.count + 2 * (size_t)definition->entries.count + 1;
}

static void note_reference(const gft_type *type, gft_handle *handle, void *context) {
    bool *found = context;
    *found |= type->name == gft_type_of(gft_entity)->name && handle->index != 0;
}

// Gives the component to the last entry. `next` is where the next column goes.
static bool add_component(scene_template *prepared, gft_batch_column **next,
                          scene_component component) {
    const bool follows_observed =
        prepared->late_values.count && gft_array_last(&prepared->late_values).is_left_out;
    scene_late_value late = {prepared->column_counts.count - 1, component,
                             .is_left_out =
                                 follows_observed || gft_ecs->is_observed(component.type)};
    if (component.value) {
        gft_types->each_handle(component.type, component.value, note_reference,
                               &late.has_references);
    }
    if (!late.is_left_out) {
        *(*next)++ = (gft_batch_column){component.type, component.value};
        gft_array_last(&prepared->column_counts)++;
    }
    return !(late.is_left_out || late.has_references) ||
           gft_array_push(&prepared->late_values, late);
}

static bool add_entry(scene_template *prepared, gft_batch_column **next, const scene_entry *entry) {
    const scene_definition *definition = &prepared->definition;
    const gft_type *member = gft_type_of(scene_member), *world = gft_type_of(gft_world_transform);
    *(*next)++ = (gft_batch_column){member, NULL};
    bool added = gft_array_push(&prepared->column_counts, 1);
    for (uint32_t i = 0; added && i < entry->component_count; i++) {
        const scene_component own = definition->components.items[entry->first_component + i];
        added = own.type->name == member->name || add_component(prepared, next, own);
    }
    const bool needs_world =
        scene_definition_component(definition, entry, gft_type_of(gft_transform)) &&
        !scene_definition_component(definition, entry, world);
    return added && (!needs_world || add_component(prepared, next, (scene_component){world, NULL}));
}

bool scene_template_prepare(scene_template *prepared) {
    prepared->schema_version = 0;
    prepared->column_counts.count = prepared->late_values.count = 0;
    gft_batch_column *next = prepared->columns;
    for (uint32_t i = 0; i < prepared->definition.entries.count; i++) {
        if (!add_entry(prepared, &next, &prepared->definition.entries.items[i])) {
            return false;
        }
    }
    prepared->schema_version = gft_ecs->schema_version();
    return true;
}

bool scene_template_make(scene_template *prepared, const scene_definition *file) {
    *prepared = (scene_template){.column_counts.allocator = scene->allocator,
                                 .late_values.allocator = scene->allocator};
    if (scene_definition_copy(&prepared->definition, file, scene->allocator, true)) {
        prepared->columns = gft_new(scene->allocator, gft_batch_column, most_columns(file));
    }
    return prepared->columns && scene_template_prepare(prepared);
}

scene_definition scene_template_take_definition(scene_template *prepared) {
    const scene_definition definition = prepared->definition;
    gft_delete(scene->allocator, prepared->columns, most_columns(&definition));
    gft_array_free(&prepared->column_counts);
    gft_array_free(&prepared->late_values);
    *prepared = (scene_template){0};
    return definition;
}

void scene_template_free(scene_template *prepared) {
    scene_definition definition = scene_template_take_definition(prepared);
    scene_definition_free(&definition);
}

// On failure none is left.
static bool create_entities(scene_template *prepared) {
    scene_entry *entries = prepared->definition.entries.items;
    const gft_batch_column *columns = prepared->columns;
    for (uint32_t i = 0; i < prepared->definition.entries.count; i++) {
        const uint32_t count = prepared->column_counts.items[i];
        const gft_entity entity = entries[i].entity = gft_ecs->create_with(columns, count);
        const uint32_t parent =
            entries[i].parent ? entries[entries[i].parent - 1].entity.index + 1 : SCENE_TOP;
        if (gft_is_null(entity) || scene_node_add(entity, entries[i].name, parent) == SCENE_TOP) {
            for (uint32_t made = i + 1; made-- > 0;) {
                gft_ecs->destroy(entries[made].entity);
            }
            return false;
        }
        columns += count;
    }
    return true;
}

static bool set_left_out(const scene_definition *definition, scene_late_value late) {
    const gft_entity entity = definition->entries.items[late.entry].entity;
    const gft_type *type = late.component.type;
    if (!late.component.value) {
        return !gft_ecs->alive(entity) || gft_ecs->add(entity, type) || !gft_ecs->alive(entity);
    }
    if (!late.has_references) {
        return scene_apply_value(entity, NULL, &late.component);
    }
    scene_definition copy = {.components.allocator = scene->allocator};
    bool set = scene_definition_add_component(&copy, type, late.component.value);
    if (set) {
        scene_definition_resolve_value(definition, type, copy.components.items->value);
        set = scene_apply_value(entity, NULL, copy.components.items);
    }
    scene_definition_free(&copy);
    return set;
}

bool scene_template_build(scene_template *prepared) {
    if (prepared->definition.entries.count >= LARGE_ENTRIES) {
        gft_ecs->expect(prepared->definition.entries.count);
    }
    if (!create_entities(prepared)) {
        return false;
    }
    const scene_definition *definition = &prepared->definition;
    for (uint32_t i = 0; i < prepared->late_values.count; i++) {
        const scene_late_value late = prepared->late_values.items[i];
        if (!late.is_left_out) {
            const gft_entity entity = definition->entries.items[late.entry].entity;
            scene_definition_resolve_value(definition, late.component.type,
                                           gft_ecs->get(entity, late.component.type));
        }
    }
    bool built = true;
    for (uint32_t i = 0; built && i < prepared->late_values.count; i++) {
        built = !prepared->late_values.items[i].is_left_out ||
                set_left_out(definition, prepared->late_values.items[i]);
    }
    if (!built) {
        scene_destroy_entries(definition);
    }
    return built;
}
