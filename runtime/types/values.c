// Creates, releases, compares and walks described values.
#include "types/values.h"

#include "types/fields.h"

#include <stdlib.h>

void *value_new(const gft_type *type) {
    void *value = malloc(type->size);
    return value ? memcpy(value, type->defaults, type->size) : NULL;
}

void value_delete(const gft_type *type, void *value) {
    if (value) {
        value_release(type, value, 1);
        free(value);
    }
}

void field_release(const gft_field *field, void *value) {
    const field_items items = field_items_of(field, value);
    for (uint32_t slot = 0; slot < items.slots && field->type->has_containers; slot++) {
        char *item = field_item(&items, slot);
        if (item) {
            value_release(field->type, item, 1);
        }
    }
    if (field->form == GFT_FORM_ARRAY) {
        gft_raw_array_free(value, field->type->size);
    } else if (field->form == GFT_FORM_MAP) {
        gft_raw_map_free(value, field->type->size);
    } else if (field->form == GFT_FORM_TABLE) {
        gft_raw_table_free(value, field->type->size);
    }
}

void value_release(const gft_type *type, void *values, size_t count) {
    for (size_t i = 0; i < count && type->has_containers; i++) {
        for (uint32_t f = 0; f < type->count; f++) {
            field_release(&type->fields[f],
                          (char *)values + i * type->size + type->fields[f].offset);
        }
    }
}

bool field_equal(const gft_field *field, const char *a, const char *b) {
    if (!field->type) {
        return (field->form == GFT_FORM_TEXT ? strncmp(a, b, field->size)
                                             : memcmp(a, b, field->size)) == 0;
    }
    const field_items left = field_items_of(field, a);
    const field_items right = field_items_of(field, b);
    bool equal = left.raw.array.count == right.raw.array.count;
    for (uint32_t slot = 0; equal && slot < left.slots; slot++) {
        const char *item = field_item(&left, slot);
        if (item) {
            const char *other = field_counterpart(&left, slot, &right);
            equal = other && value_equal(field->type, item, other);
        }
    }
    return equal;
}

bool value_equal(const gft_type *type, const void *a, const void *b) {
    if (type->kind != GFT_KIND_STRUCT) {
        return memcmp(a, b, type->size) == 0;
    }
    for (uint32_t f = 0; f < type->count; f++) {
        const gft_field *field = &type->fields[f];
        if (!field_equal(field, (const char *)a + field->offset, (const char *)b + field->offset)) {
            return false;
        }
    }
    return true;
}

void value_each_handle(const gft_type *type, void *value, gft_handle_fn visit, void *context) {
    if (type->kind == GFT_KIND_HANDLE) {
        visit(type, value, context);
    }
    for (uint32_t f = 0; type->fields && f < type->count; f++) {
        const gft_field *field = &type->fields[f];
        if (!field->type || (field->type->kind != GFT_KIND_HANDLE && !field->type->fields)) {
            continue;
        }
        const field_items items = field_items_of(field, (char *)value + field->offset);
        for (uint32_t slot = 0; slot < items.slots; slot++) {
            char *item = field_item(&items, slot);
            if (item) {
                value_each_handle(field->type, item, visit, context);
            }
        }
    }
}

bool type_has_pointers(const gft_type *type) {
    bool found = type->kind == GFT_KIND_JSON;
    for (uint32_t f = 0; !found && type->fields && f < type->count; f++) {
        const gft_field *field = &type->fields[f];
        found = field->target || (form_is_by_value(field->form) && type_has_pointers(field->type));
    }
    return found;
}

static bool field_has_pointers(const gft_field *field, const char *value) {
    if (field->target) {
        const void *pointer = NULL;
        memcpy(&pointer, value, sizeof pointer);
        return pointer != NULL;
    }
    const field_items items = field_items_of(field, value);
    if (field->form != GFT_FORM_MAP && field->form != GFT_FORM_TABLE) {
        return items.slots && value_has_pointers(field->type, items.first, items.slots);
    }
    bool found = false;
    for (uint32_t slot = 0; !found && slot < items.slots; slot++) {
        const char *item = field_item(&items, slot);
        found = item && value_has_pointers(field->type, item, 1);
    }
    return found;
}

bool value_has_pointers(const gft_type *type, const void *values, size_t count) {
    bool found = false;
    const bool may_have = type->fields && (type->has_containers || type_has_pointers(type));
    for (size_t i = 0; may_have && !found && i < count; i++) {
        for (uint32_t f = 0; !found && f < type->count; f++) {
            const gft_field *field = &type->fields[f];
            found =
                field_has_pointers(field, (const char *)values + i * type->size + field->offset);
        }
    }
    return found;
}

size_t value_container_bytes(const gft_type *type, const void *value) {
    size_t bytes = 0;
    for (uint32_t f = 0; type->has_containers && f < type->count; f++) {
        const gft_field *field = &type->fields[f];
        const field_items items = field_items_of(field, (const char *)value + field->offset);
        if (form_is_container(field->form)) {
            const size_t index_bytes = field->form == GFT_FORM_ARRAY ? 0 : GFT_MAP_SLOT_BYTES;
            bytes += items.raw.array.capacity * (field->type->size + index_bytes);
        }
        for (uint32_t slot = 0; slot < items.slots && field->type->has_containers; slot++) {
            const char *item = field_item(&items, slot);
            bytes += item ? value_container_bytes(field->type, item) : 0;
        }
    }
    return bytes;
}

static void copy_or_clear(void *value, const void *fresh, size_t size) {
    if (fresh) {
        memcpy(value, fresh, size);
    } else {
        memset(value, 0, size);
    }
}

void value_refresh(const gft_type *type, void *value, const void *fresh, handle_test_fn is_valid) {
    if (type->kind == GFT_KIND_HANDLE && is_valid && !is_valid(type)) {
        copy_or_clear(value, fresh, type->size);
    }
    for (uint32_t f = 0; type->fields && f < type->count; f++) {
        const gft_field *field = &type->fields[f];
        const char *fresh_field = fresh ? (const char *)fresh + field->offset : NULL;
        if (field->target) {
            copy_or_clear((char *)value + field->offset, fresh_field, field->size);
        }
        if (!field->type || (field->type->kind != GFT_KIND_HANDLE && !field->type->fields)) {
            continue;
        }
        const field_items items = field_items_of(field, (char *)value + field->offset);
        const field_items others = fresh ? field_items_of(field, fresh_field) : items;
        for (uint32_t slot = 0; slot < items.slots; slot++) {
            char *item = field_item(&items, slot);
            if (item) {
                value_refresh(field->type, item,
                              fresh ? field_counterpart(&items, slot, &others) : NULL, is_valid);
            }
        }
    }
}
