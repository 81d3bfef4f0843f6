// The loaded scene files in a snapshot: which entities each was given, and what it said. With that,
// a restored world gets the edits that the files have had since, as the running one did.
#include "saves.h"

// By the file's handle, the number of the source that is its present version.
typedef GFT_MAP(uint32_t) source_index;

// The file's own outline serves all its loads, unless this one is behind it or has more.
static const scene_outline *shared_outline(const scene_instance *instance) {
    const scene_outline *file = &gft_scene_file_get(instance->file)->outline;
    return instance->loaded && instance->origin == SCENE_FROM_FILE &&
                   instance->version == gft_resource->info(gft_handle_of(instance->file)).version &&
                   file->entries.count == instance->applied.entries.count &&
                   file->parts.count == instance->applied.parts.count
               ? file
               : NULL;
}

static bool take_source(scene_snapshot *snapshot, const scene_instance *instance,
                        source_index *index, uint32_t *number) {
    const scene_outline *shared = shared_outline(instance);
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
           scene_outline_copy(&gft_array_last(&snapshot->sources).outline,
                              shared ? shared : &instance->applied, snapshot->allocator,
                              !blank.stored);
}

static bool take_file(scene_snapshot *snapshot, const scene_instance *instance,
                      source_index *index) {
    const scene_bound_file blank = {.file = instance->file,
                                    .owner = {gft_host->module_name(instance->owner)},
                                    .is_prefab = instance->is_prefab,
                                    .bindings.allocator = snapshot->allocator};
    if (!gft_array_push(&snapshot->roster.files, blank)) {
        return false;
    }
    scene_bound_file *file = &gft_array_last(&snapshot->roster.files);
    bool taken = instance->origin == SCENE_FROM_BINDINGS ||
                 take_source(snapshot, instance, index, &file->source);
    for (uint32_t i = 0; taken && i < instance->applied.entries.count; i++) {
        const scene_entry *entry = &instance->applied.entries.items[i];
        taken = gft_array_push(&file->bindings, (scene_binding){entry->identity, entry->entity});
    }
    return taken;
}

bool scene_take_files(scene_snapshot *snapshot) {
    source_index index = {.allocator = snapshot->allocator};
    bool taken = true;
    for (uint32_t i = 0; taken && i < stage->files.instances.count; i++) {
        taken = take_file(snapshot, &stage->files.instances.items[i], &index);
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
    scene_outline *applied = &instance->applied;
    if (source ? !scene_outline_copy(applied, &source->outline, stage->allocator, !source->stored)
               : !gft_array_resize(&applied->entries, file->bindings.count)) {
        scene_instance_forget(stage->files.instances.count - 1);
        return false;
    }
    for (uint32_t i = 0; i < file->bindings.count; i++) {
        applied->entries.items[i].identity = file->bindings.items[i].identity;
        applied->entries.items[i].entity = file->bindings.items[i].entity;
    }
    if (source && !source->resolved) {
        scene_outline_resolve(applied);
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
bool scene_restore_files(const scene_snapshot *snapshot) {
    while (stage->files.instances.count) {
        scene_instance_forget(stage->files.instances.count - 1);
    }
    bool restored = true;
    for (uint32_t i = 0; i < snapshot->roster.files.count; i++) {
        const scene_bound_file *file = &snapshot->roster.files.items[i];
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

static void apply_new_fields_of(gft_entity entity, scene_part part, const scene_schema *schema) {
    const gft_type *old = part.type;
    for (uint32_t i = 0; i < schema->count; i++) {
        old = schema->items[i]->name == part.type->name ? schema->items[i] : old;
    }
    void *value = old->layout != part.type->layout ? gft_ecs->get(entity, part.type) : NULL;
    uint8_t *before = value ? gft_allocate_zeroed(stage->allocator, 1, part.type->size) : NULL;
    if (before) {
        copy_old_fields(part.type, old, memcpy(before, part.type->defaults, part.type->size),
                        part.value);
    }
    if (value && !(before && gft_types->patch(part.type, value, before, part.value))) {
        gft_log_error("out of memory: a %s lacks what its scene file says of its new fields",
                      part.type->name);
    }
    gft_free(stage->allocator, before, part.type->size);
}

void scene_apply_new_fields(const scene_schema *schema) {
    for (uint32_t i = 0; i < stage->files.instances.count; i++) {
        const scene_outline *applied = &stage->files.instances.items[i].applied;
        for (uint32_t number = 0; number < applied->entries.count; number++) {
            const scene_entry *entry = &applied->entries.items[number];
            for (uint32_t part = 0; gft_ecs->alive(entry->entity) && part < entry->part_count;
                 part++) {
                apply_new_fields_of(entry->entity, applied->parts.items[entry->first_part + part],
                                    schema);
            }
        }
    }
}
