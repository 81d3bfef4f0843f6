// One way to reach the items of a field, whether it is a single value, a fixed array or a
// container.
#ifndef TYPES_FIELDS_H
#define TYPES_FIELDS_H

#include <graft/array.h>
#include <graft/map.h>
#include <graft/table.h>

static inline bool form_is_by_value(gft_form form) {
    return form == GFT_FORM_PLAIN || form == GFT_FORM_FIXED;
}

static inline bool form_is_container(gft_form form) {
    return form == GFT_FORM_ARRAY || form == GFT_FORM_MAP || form == GFT_FORM_TABLE;
}

// All three containers begin as an array does.
typedef union raw_container {
    gft_raw_array array;
    gft_raw_map map;
    gft_raw_table table;
} raw_container;

typedef struct field_items {
    const gft_field *field;
    char *first;
    uint32_t slots; // none for text and pointers
    raw_container raw;
} field_items;

// `value` is the field's own address.
static inline field_items field_items_of(const gft_field *field, const void *value) {
    field_items items = {.field = field};
    if (form_is_container(field->form)) {
        memcpy(&items.raw, value, field->size);
        items.first = items.raw.array.items;
        items.slots =
            field->form == GFT_FORM_ARRAY ? items.raw.array.count : items.raw.array.capacity;
    } else if (form_is_by_value(field->form)) {
        items.first = (char *)value;
        items.slots = field->count;
    }
    return items;
}

// NULL for a slot that holds nothing.
static inline char *field_item(const field_items *items, uint32_t slot) {
    const gft_form form = items->field->form;
    if ((form == GFT_FORM_MAP && !gft_map_used(&items->raw.map, slot)) ||
        (form == GFT_FORM_TABLE && !gft_table_used(&items->raw.table, slot))) {
        return NULL;
    }
    return items->first + (size_t)slot * items->field->type->size;
}

// The item of `other` that has the key, handle or index that `slot` has in `items`, or NULL.
static inline char *field_counterpart(const field_items *items, uint32_t slot,
                                      const field_items *other) {
    const gft_field *field = other->field;
    if (field->form == GFT_FORM_MAP) {
        return gft_raw_map_get(&other->raw.map, field->type->size, items->raw.map.keys[slot]);
    }
    if (field->form == GFT_FORM_TABLE) {
        const gft_handle handle = gft_table_handle(&items->raw.table, slot);
        return gft_table_has(&other->raw.table, handle) ? field_item(other, slot) : NULL;
    }
    return slot < other->slots ? field_item(other, slot) : NULL;
}

// A field of one value, beside the same field of that value's defaults.
typedef struct field_view {
    const gft_field *field;
    char *value; // NULL where the value has no such field
    const char *defaults;
} field_view;

// A plain field of the type, by which a whole value or an item of a list can be viewed.
static inline gft_field field_of_type(const gft_type *type) {
    return (gft_field){.type = type, .form = GFT_FORM_PLAIN, .size = type->size, .count = 1};
}

// The view of one field of a struct that is viewed whole.
static inline field_view field_within(field_view whole, const gft_field *field) {
    return (field_view){field, whole.value + field->offset, whole.defaults + field->offset};
}

// The defaults of the item in a slot: a container's items have their type's.
static inline const char *field_item_defaults(field_view list, uint32_t slot) {
    return form_is_container(list.field->form)
               ? list.field->type->defaults
               : list.defaults + (size_t)slot * list.field->type->size;
}

#endif
