// Makes and frees frozen values.
#include "capture/frozen.h"

#include "base/alloc.h"
#include "types/fields.h"

#include <stdlib.h>

static void *duplicate(const void *block, size_t size, size_t *bytes) {
    void *copy = malloc(size);
    *bytes += size;
    return copy ? memcpy(copy, block, size) : NULL;
}

static void release_field(const gft_field *field, void *value) {
    const field_items items = field_items_of(field, value);
    for (uint32_t slot = 0; items.first && slot < items.slots && field->type->has_containers;
         slot++) {
        char *item = field_item(&items, slot);
        if (item) {
            frozen_release(field->type, item, 1);
        }
    }
    if (form_is_container(field->form)) {
        free(items.first);
        free(field->form == GFT_FORM_MAP     ? (void *)items.raw.map.keys
             : field->form == GFT_FORM_TABLE ? (void *)items.raw.table.slots
                                             : NULL);
    }
}

void frozen_release(const gft_type *type, void *values, size_t count) {
    for (size_t i = 0; i < count && type->has_containers; i++) {
        for (uint32_t f = 0; f < type->count; f++) {
            release_field(&type->fields[f],
                          (char *)values + i * type->size + type->fields[f].offset);
        }
    }
}

// An array keeps the figure of its capacity, for when it is restored, but only its items' memory.
static bool duplicate_container(const field_items *source, raw_container *copy, size_t *bytes) {
    const size_t slots = source->slots;
    const gft_form form = source->field->form;
    *copy = source->raw;
    copy->array.items =
        slots ? duplicate(source->first, slots * source->field->type->size, bytes) : NULL;
    const void *index = copy;
    if (slots && form == GFT_FORM_MAP) {
        index = copy->map.keys = duplicate(source->raw.map.keys, slots * GFT_MAP_SLOT_BYTES, bytes);
    } else if (slots && form == GFT_FORM_TABLE) {
        index = copy->table.slots =
            duplicate(source->raw.table.slots, slots * sizeof(gft_table_slot), bytes);
    }
    if (slots && (!copy->array.items || !index)) {
        free(copy->array.items);
        free(index == copy ? NULL : (void *)index);
        *copy = (raw_container){0};
        return false;
    }
    return true;
}

// Gives a shallow copy containers of its own. Once `ok` is false they are emptied instead, so that
// the value can be released.
static bool detach(const gft_type *type, char *value, size_t *bytes, bool ok) {
    for (uint32_t f = 0; f < type->count; f++) {
        const gft_field *field = &type->fields[f];
        char *place = value + field->offset;
        if (form_is_container(field->form)) {
            const field_items source = field_items_of(field, place);
            raw_container copy = {0};
            ok = ok && duplicate_container(&source, &copy, bytes);
            memcpy(place, &copy, field->size);
        }
        if (!field->type || !field->type->has_containers) {
            continue;
        }
        const field_items items = field_items_of(field, place);
        for (uint32_t slot = 0; slot < items.slots; slot++) {
            char *item = field_item(&items, slot);
            ok = item ? detach(field->type, item, bytes, ok) : ok;
        }
    }
    return ok;
}

bool frozen_copy(const gft_type *type, void *out, const void *in, size_t count, size_t *bytes) {
    if (count) {
        memcpy(out, in, count * type->size);
    }
    for (size_t i = 0; i < count && type->has_containers; i++) {
        if (!detach(type, (char *)out + i * type->size, bytes, true)) {
            frozen_release(type, out, i + 1);
            return false;
        }
    }
    return true;
}

static void map_field(const gft_field *field, char *value, allocator_map_fn map, void *context) {
    field_items items = field_items_of(field, value);
    if (form_is_container(field->form) && !gft_is_null(items.raw.array.allocator)) {
        const gft_allocator mapped = map(items.raw.array.allocator, context);
        if (!gft_same(mapped, items.raw.array.allocator)) { // another thread may be reading
            items.raw.array.allocator = mapped;
            memcpy(value, &items.raw, field->size);
        }
    }
    for (uint32_t slot = 0; slot < items.slots && field->type->has_containers; slot++) {
        char *item = field_item(&items, slot);
        if (item) {
            frozen_map_allocators(field->type, item, 1, map, context);
        }
    }
}

void frozen_map_allocators(const gft_type *type, void *values, size_t count, allocator_map_fn map,
                           void *context) {
    for (size_t i = 0; i < count && type->has_containers; i++) {
        for (uint32_t f = 0; f < type->count; f++) {
            map_field(&type->fields[f], (char *)values + i * type->size + type->fields[f].offset,
                      map, context);
        }
    }
}

static gft_allocator if_it_exists(gft_allocator allocator, GFT_UNUSED void *context) {
    return alloc_exists(allocator) ? allocator : (gft_allocator){0};
}

void frozen_forget_lost_allocators(const gft_type *type, void *values, size_t count) {
    frozen_map_allocators(type, values, count, if_it_exists, NULL);
}
