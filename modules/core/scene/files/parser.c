// The steps that the loader and the expansion of prefabs share.
#include "parser.h"

static const char *const reserved_keys[] = {GFT_RESERVED_KEYS};

void scene_consider_reserved(gft_spelling *spelling) {
    for (size_t i = 0; i < GFT_COUNT(reserved_keys); i++) {
        gft_names->consider(spelling, reserved_keys[i]);
    }
}

bool scene_list_entry(parser *from, source place, scene_entry entry) {
    return (scene_path_index_add(&from->paths, entry) && gft_array_push(&from->sources, place)) ||
           out_of_memory(from);
}

bool scene_mark_containers(const gft_type *type, uint8_t *value, gft_allocator allocator) {
    for (uint32_t i = 0; type->kind == GFT_KIND_STRUCT && i < type->count; i++) {
        const gft_field *field = &type->fields[i];
        gft_raw_array array = {.items = value + field->offset, .count = field->count};
        if (scene_is_container(field->form)) {
            memcpy(&array, value + field->offset, sizeof array);
            array.allocator = allocator;
            memcpy(value + field->offset, &array, sizeof array);
            array.count = field->form == GFT_FORM_ARRAY ? array.count : array.capacity;
        }
        const bool goes_deeper =
            field->type && (field->type->fields || field->type->kind == GFT_KIND_JSON);
        for (size_t item = 0; goes_deeper && item < array.count; item++) {
            if (!scene_mark_containers(
                    field->type, (uint8_t *)array.items + item * field->type->size, allocator)) {
                return false;
            }
        }
    }
    return type->kind != GFT_KIND_JSON;
}

// Values share blocks, which grow with the file, since a development run keeps a record of every
// allocation. They all go with the load's allocator. NULL if memory ran out.
static void *allocate_value(parser *from, const gft_type *type) {
    enum { LARGEST_BLOCK = 1 << 16, BYTES_PER_VALUE = 16 };
    size_t padding = (0 - (uintptr_t)from->block) & (type->alignment - 1);
    if (padding + type->size > from->block_room) {
        const size_t usual = (size_t)from->paths.definition.components.count * BYTES_PER_VALUE;
        from->block_room = type->size + (usual < LARGEST_BLOCK ? usual : LARGEST_BLOCK);
        from->block = gft_allocate_zeroed(from->load->allocator, 1, from->block_room);
        padding = 0;
    }
    uint8_t *value = from->block ? from->block + padding : NULL;
    from->block = value ? value + type->size : NULL;
    from->block_room = value ? from->block_room - padding - type->size : 0;
    return value;
}

void *scene_add_component(parser *from, const gft_type *type) {
    const scene_component component = {type, allocate_value(from, type)};
    if (!component.value || !gft_array_push(&from->paths.definition.components, component)) {
        out_of_memory(from);
        return NULL;
    }
    return memcpy(component.value, type->defaults, type->size);
}
