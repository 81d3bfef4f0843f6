// Copies of outlines, which are kept in the layouts that their components have now.
#include "files.h"

const gft_type *scene_current_type(const gft_type *type) {
    const gft_type *declared = gft_types->find(type->name, NULL);
    return declared && declared->name == type->name ? declared : type;
}

bool scene_outline_is_prefab(const scene_outline *outline) {
    uint32_t tops = 0;
    for (uint32_t i = 0; i < outline->entries.count; i++) {
        tops += outline->entries.items[i].parent == 0;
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

static bool convert_part(gft_allocator allocator, scene_part *out, const scene_part *in,
                         const gft_type *type) {
    void *value = type ? gft_allocate_zeroed(allocator, 1, type->size) : NULL;
    if (!value) {
        return false;
    }
    if (!gft_types->convert(type, value, in->type, in->value, 1)) {
        gft_free(allocator, value, type->size);
        return false;
    }
    *out = (scene_part){type, value};
    return true;
}

static void free_part(gft_allocator allocator, scene_part part) {
    gft_types->release(part.type, part.value, 1);
    gft_free(allocator, part.value, part.type->size);
}

bool scene_outline_copy(scene_outline *copy, const scene_outline *original, gft_allocator allocator,
                        bool migrate) {
    copy->entries.allocator = copy->parts.allocator = allocator;
    if (!gft_array_resize(&copy->entries, original->entries.count) ||
        !gft_array_reserve(&copy->parts, original->parts.count)) {
        return false;
    }
    for (uint32_t i = 0; i < original->entries.count; i++) {
        copy->entries.items[i] = original->entries.items[i];
    }
    type_cache cache = {.allocator = allocator};
    for (uint32_t i = 0; i < original->parts.count; i++) {
        const scene_part *part = &original->parts.items[i];
        if (!convert_part(allocator, &copy->parts.items[i], part,
                          migrate ? current_type(&cache, part->type) : part->type)) {
            break;
        }
        copy->parts.count++;
    }
    gft_map_free(&cache);
    return copy->parts.count == original->parts.count;
}

bool scene_outline_add_part(scene_outline *copy, const gft_type *type, const void *value) {
    const scene_part original = {type, (void *)value};
    const bool added =
        gft_array_reserve(&copy->parts, (size_t)copy->parts.count + 1) &&
        convert_part(copy->parts.allocator, &copy->parts.items[copy->parts.count], &original, type);
    copy->parts.count += added;
    return added;
}

const scene_part *scene_outline_part(const scene_outline *outline, const scene_entry *entry,
                                     const gft_type *type) {
    for (uint32_t i = 0; entry && i < entry->part_count; i++) {
        const scene_part *part = &outline->parts.items[entry->first_part + i];
        if (part->type->name == type->name) {
            return part;
        }
    }
    return NULL;
}

static void resolve_reference(const gft_type *type, gft_handle *handle, void *context) {
    const scene_outline *outline = context;
    if (type->name == gft_type_of(gft_entity)->name && handle->index - 1 < outline->entries.count) {
        *handle = gft_handle_of(outline->entries.items[handle->index - 1].entity);
    }
}

void scene_outline_resolve(scene_outline *copy) {
    for (uint32_t i = 0; i < copy->parts.count; i++) {
        const scene_part part = copy->parts.items[i];
        gft_types->each_handle(part.type, part.value, resolve_reference, copy);
    }
}

// What an edit drops comes back with its undoing, as it does for the entity's own component.
static bool migrate_part(gft_allocator allocator, scene_part *part, const gft_type *type,
                         gft_entity entity) {
    void *value = type ? gft_allocate_zeroed(allocator, 1, type->size) : NULL;
    if (!value) {
        return false;
    }
    if (!gft_types->migrate(&(gft_migration){.owner = gft_self,
                                             .to = type,
                                             .out = value,
                                             .from = part->type,
                                             .in = part->value,
                                             .ids = &gft_handle_of(entity),
                                             .count = 1})) {
        gft_free(allocator, value, type->size);
        return false;
    }
    free_part(allocator, *part);
    *part = (scene_part){type, value};
    return true;
}

bool scene_outline_migrate(scene_outline *copy) {
    type_cache cache = {.allocator = stage->allocator};
    bool migrated = true;
    for (uint32_t e = 0; e < copy->entries.count; e++) {
        const scene_entry *entry = &copy->entries.items[e];
        for (uint32_t i = 0; migrated && i < entry->part_count; i++) {
            scene_part *part = &copy->parts.items[entry->first_part + i];
            const gft_type *type = current_type(&cache, part->type);
            migrated = type == part->type ||
                       migrate_part(copy->parts.allocator, part, type, entry->entity);
        }
    }
    gft_map_free(&cache);
    return migrated;
}

void scene_outline_free(scene_outline *copy) {
    for (uint32_t i = 0; i < copy->parts.count; i++) {
        free_part(copy->parts.allocator, copy->parts.items[i]);
    }
    gft_array_free(&copy->parts);
    gft_array_free(&copy->entries);
}
