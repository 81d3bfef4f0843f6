// Applies the difference between two described values to a third.
#include "types/patch.h"

#include "types/convert.h"
#include "types/values.h"

bool field_patch(const gft_field *field, char *value, const char *before, const char *after) {
    if (form_is_by_value(field->form)) {
        bool ok = true;
        for (size_t at = 0; ok && at < field->size; at += field->type->size) {
            ok = value_patch(field->type, value + at, before + at, after + at);
        }
        return ok;
    }
    if (field_equal(field, before, after)) {
        return true;
    }
    if (!form_is_container(field->form)) {
        memcpy(value, after, field->size);
        return true;
    }
    // The copy stays on the allocator of the container that it replaces.
    raw_container source = field_items_of(field, after).raw;
    raw_container copy = {0};
    source.array.allocator = field_items_of(field, value).raw.array.allocator;
    if (!container_convert(field, &copy, field, &source, CONVERT_STORED)) {
        field_release(field, &copy);
        return false;
    }
    field_release(field, value);
    memcpy(value, &copy, field->size);
    return true;
}

bool value_patch(const gft_type *type, void *value, const void *before, const void *after) {
    if (type->kind != GFT_KIND_STRUCT) {
        if (!value_equal(type, before, after)) {
            memcpy(value, after, type->size);
        }
        return true;
    }
    bool ok = true;
    for (uint32_t f = 0; ok && f < type->count; f++) {
        const uint32_t at = type->fields[f].offset;
        ok = field_patch(&type->fields[f], (char *)value + at, (const char *)before + at,
                         (const char *)after + at);
    }
    return ok;
}
