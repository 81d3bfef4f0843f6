// Copies of outlines, which are kept in the layouts that their components have now.
#include "stage.h"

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

static bool convert_part(scene_part *out, const scene_part *in, const gft_type *type) {
    void *value = type ? gft_allocate_zeroed(stage->allocator, 1, type->size) : NULL;
    if (!value) {
        return false;
    }
    if (!gft_types->convert(type, value, in->type, in->value, 1)) {
        gft_free(stage->allocator, value, type->size);
        return false;
    }
    *out = (scene_part){type, value};
    return true;
}

static void free_part(scene_part part) {
    gft_types->release(part.type, part.value, 1);
    gft_free(stage->allocator, part.value, part.type->size);
}

bool scene_outline_copy(scene_outline *copy, const scene_outline *file) {
    copy->entries.allocator = stage->allocator;
    copy->parts.allocator = stage->allocator;
    if (!gft_array_resize(&copy->entries, file->entries.count) ||
        !gft_array_reserve(&copy->parts, file->parts.count)) {
        return false;
    }
    for (uint32_t i = 0; i < file->entries.count; i++) {
        copy->entries.items[i] = file->entries.items[i];
    }
    type_cache cache = {.allocator = stage->allocator};
    for (uint32_t i = 0; i < file->parts.count; i++) {
        const scene_part *part = &file->parts.items[i];
        if (!convert_part(&copy->parts.items[i], part, current_type(&cache, part->type))) {
            break;
        }
        copy->parts.count++;
    }
    gft_map_free(&cache);
    return copy->parts.count == file->parts.count;
}

bool scene_outline_migrate(scene_outline *copy) {
    type_cache cache = {.allocator = stage->allocator};
    bool migrated = true;
    for (uint32_t i = 0; migrated && i < copy->parts.count; i++) {
        const scene_part old = copy->parts.items[i];
        const gft_type *type = current_type(&cache, old.type);
        if (type != old.type) {
            migrated = convert_part(&copy->parts.items[i], &old, type);
            if (migrated) {
                free_part(old);
            }
        }
    }
    gft_map_free(&cache);
    return migrated;
}

void scene_outline_free(scene_outline *copy) {
    for (uint32_t i = 0; i < copy->parts.count; i++) {
        free_part(copy->parts.items[i]);
    }
    gft_array_free(&copy->parts);
    gft_array_free(&copy->entries);
}
