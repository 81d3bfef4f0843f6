// The loaded scene files in a snapshot: which entities each was given, and what it said. With that,
// a restored world gets the edits that the files have had since, as the running one did.
#include "saves.h"

// By the file's handle, the number of the source that is its present version.
typedef GFT_MAP(uint32_t) source_index;

static bool take_source(scene_snapshot *snapshot, const scene_instance *instance,
                        source_index *index, uint32_t *number) {
    // The file's own definition serves all its loads, unless this one is behind it or has more.
    const scene_definition *shared = scene_instance_is_as_file(instance)
                                         ? &gft_scene_file_get(instance->file)->definition
                                         : NULL;
    uint32_t own = 0, *known = shared ? gft_map_put(index, gft_handle_key(instance->file)) : &own;
    if (!known || *known) {
        *number = known ? *known : 0;
        return known != NULL;
    }
    const scene_source blank = {.version = shared ? instance->version : 0,
                                .resolved = !shared,
                                .stored = instance->origin == SCENE_FROM_SAVE};
    *number = *known = snapshot->sources.count + 1;
    return gft_array_push(&snapshot->sources, blank) &&
           scene_definition_copy(&gft_array_last(&snapshot->sources).definition,
                                 shared ? shared : &instance->applied, snapshot->allocator,
                                 !blank.stored);
}

// NULL when memory runs out.
static scene_bound_file *add_file(scene_snapshot *snapshot, scene_bound_file file,
                                  const scene_definition *definition) {
    file.bindings.allocator = snapshot->allocator;
    bool added = gft_array_reserve(&file.bindings, definition->entries.count);
    for (uint32_t i = 0; added && i < definition->entries.count; i++) {
        const scene_entry *entry = &definition->entries.items[i];
        added = gft_array_push(&file.bindings, (scene_binding){entry->identity, entry->entity});
    }
    if (!added || !gft_array_push(&snapshot->header.files, file)) {
        gft_array_free(&file.bindings);
        return NULL;
    }
    return &gft_array_last(&snapshot->header.files);
}

static bool take_file(scene_snapshot *snapshot, const scene_instance *instance,
                      source_index *index) {
    scene_bound_file file = {.file = instance->file,
                             .owner = {gft_host->module_name(instance->owner)},
                             .is_prefab = instance->is_prefab};
    return (instance->origin == SCENE_FROM_BINDINGS ||
            take_source(snapshot, instance, index, &file.source)) &&
           add_file(snapshot, file, &instance->applied);
}

static bool take_spawner(scene_snapshot *snapshot, const scene_spawner *spawner) {
    const scene_definition *definition = &spawner->prepared.definition;
    scene_bound_file blank = {
        .file = spawner->file, .owner = {gft_host->module_name(spawner->owner)}, .is_prefab = true};
    for (uint32_t at = 0; at < spawner->entities.count; at += definition->entries.count) {
        if (!gft_ecs->alive(spawner->entities.items[at])) {
            continue;
        }
        if (!blank.source &&
            !(gft_array_push(&snapshot->sources, (scene_source){.version = spawner->version}) &&
              scene_definition_copy(&gft_array_last(&snapshot->sources).definition, definition,
                                    snapshot->allocator, true))) {
            return false;
        }
        blank.source = snapshot->sources.count;
        scene_bound_file *file = add_file(snapshot, blank, definition);
        if (!file) {
            return false;
        }
        for (uint32_t i = 0; i < file->bindings.count; i++) {
            file->bindings.items[i].entity = spawner->entities.items[at + i];
        }
    }
    return true;
}

bool scene_take_files(scene_snapshot *snapshot) {
    source_index index = {.allocator = snapshot->allocator};
    bool taken = true;
    for (uint32_t i = 0; taken && i < scene->files.instances.count; i++) {
        taken = take_file(snapshot, &scene->files.instances.items[i], &index);
    }
    for (uint32_t i = 0; taken && i < scene->files.spawners.count; i++) {
        taken = take_spawner(snapshot, &scene->files.spawners.items[i]);
    }
    gft_map_free(&index);
    return taken;
}

static bool bind_file(const scene_snapshot *snapshot, const scene_bound_file *file) {
    gft_resource->retain(gft_handle_of(file->file));
    scene_instance *instance = scene_instance_add(file->file, scene_owner_named(file->owner));
    if (!instance) {
        return false;
    }
    const scene_source *source = file->source ? &snapshot->sources.items[file->source - 1] : NULL;
    scene_definition *applied = &instance->applied;
    if (source ? !scene_definition_copy(applied, &source->definition, scene->allocator,
                                        !source->stored)
               : !gft_array_resize(&applied->entries, file->bindings.count)) {
        scene_instance_forget(scene->files.instances.count - 1);
        return false;
    }
    for (uint32_t i = 0; i < file->bindings.count; i++) {
        applied->entries.items[i].identity = file->bindings.items[i].identity;
        applied->entries.items[i].entity = file->bindings.items[i].entity;
    }
    if (source && !source->resolved) {
        scene_definition_resolve(applied);
    }
    instance->is_prefab = file->is_prefab;
    instance->origin = !source          ? SCENE_FROM_BINDINGS
                       : source->stored ? SCENE_FROM_SAVE
                                        : SCENE_FROM_FILE;
    instance->version = source ? source->version : 0;
    instance->loaded = instance->version != 0;
    return true;
}

// A resource that nothing holds lasts until the frame ends, so no file is read again for this.
bool scene_bind_files(const scene_snapshot *snapshot) {
    scene_spawners_clear();
    while (scene->files.instances.count) {
        scene_instance_forget(scene->files.instances.count - 1);
    }
    bool restored = true;
    for (uint32_t i = 0; i < snapshot->header.files.count; i++) {
        const scene_bound_file *file = &snapshot->header.files.items[i];
        restored &= gft_is_null(file->file) || bind_file(snapshot, file);
    }
    return restored;
}

static const gft_field *field_before(const gft_field *field, const gft_type *old) {
    for (const gft_field *other = old->fields; other && other < old->fields + old->count; other++) {
        bool same = other->name == field->name;
        for (uint32_t i = 0; i < field->former_count; i++) {
            same |= other->name == field->former_names[i];
        }
        if (same) {
            return other;
        }
    }
    return NULL;
}

// Copies the fields that `old` had too. Containers are shared, and not copied.
static void copy_old_fields(const gft_type *type, const gft_type *old, uint8_t *out,
                            const uint8_t *in) {
    for (const gft_field *field = type->fields; field < type->fields + type->count; field++) {
        const gft_field *before = field_before(field, old);
        if (before && field->form == GFT_FORM_PLAIN && before->form == GFT_FORM_PLAIN &&
            field->type->fields && before->type->fields) {
            copy_old_fields(field->type, before->type, out + field->offset, in + field->offset);
        } else if (before) {
            memcpy(out + field->offset, in + field->offset, field->size);
        }
    }
}

static void apply_new_fields_of(gft_entity entity, scene_component component,
                                const gft_schema *schema) {
    const gft_type *old = component.type;
    for (uint32_t i = 0; i < schema->count; i++) {
        old = schema->items[i]->name == component.type->name ? schema->items[i] : old;
    }
    void *value =
        old->layout != component.type->layout ? gft_ecs->get(entity, component.type) : NULL;
    uint8_t *before = value ? gft_allocate_zeroed(scene->allocator, 1, component.type->size) : NULL;
    if (before) {
        copy_old_fields(component.type, old,
                        memcpy(before, component.type->defaults, component.type->size),
                        component.value);
    }
    if (value && !(before && gft_types->patch(component.type, value, before, component.value))) {
        gft_log_error("out of memory: a %s lacks what its scene file says of its new fields",
                      component.type->name);
    }
    gft_free(scene->allocator, before, component.type->size);
}

static void dissolve_spawners(GFT_UNUSED void *context) {
    scene_spawners_dissolve((gft_module){0});
}

void scene_apply_new_fields(const gft_schema *schema) {
    gft_host->run_as(gft_self, dissolve_spawners, NULL);
    for (uint32_t i = 0; i < scene->files.instances.count; i++) {
        const scene_definition *applied = &scene->files.instances.items[i].applied;
        for (uint32_t number = 0; number < applied->entries.count; number++) {
            const scene_entry *entry = &applied->entries.items[number];
            for (uint32_t component = 0;
                 gft_ecs->alive(entry->entity) && component < entry->component_count; component++) {
                apply_new_fields_of(entry->entity,
                                    applied->components.items[entry->first_component + component],
                                    schema);
            }
        }
    }
}
