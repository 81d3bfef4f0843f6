// Matches the fields and enum constants of two descriptions of one type.
#include "types/matching.h"

#include "types/fields.h"
#include "types/number.h"

#include <graft/math.h>

static const gft_field *field_named(const gft_type *type, const char *name) {
    for (uint32_t f = 0; f < type->count; f++) {
        if (type->fields[f].name == name) {
            return &type->fields[f];
        }
    }
    return NULL;
}

static bool was_named(const gft_field *field, const char *name) {
    for (uint32_t i = 0; i < field->former_count; i++) {
        if (field->former_names[i] == name) {
            return true;
        }
    }
    return false;
}

// The field that `field` was renamed from, unless `from` has had that rename already.
static const gft_field *rename_source(const gft_field *field, const gft_type *from) {
    const gft_field *same = field->former_count ? field_named(from, field->name) : NULL;
    if (same && same->former_name == field->former_name) {
        return NULL;
    }
    const gft_field *source = NULL;
    for (uint32_t i = 0; !source && i < field->former_count; i++) {
        source = field_named(from, field->former_names[i]);
    }
    return source;
}

// The field of `newer` that `field` of `older` has been renamed to, or NULL.
static const gft_field *rename_target(const gft_type *older, const gft_field *field,
                                      const gft_type *newer) {
    for (uint32_t f = 0; f < newer->count; f++) {
        if (newer->fields[f].former_count && rename_source(&newer->fields[f], older) == field) {
            return &newer->fields[f];
        }
    }
    return NULL;
}

const gft_field *field_source(const gft_type *to, const gft_field *field, const gft_type *from) {
    const gft_field *former = rename_source(field, from);
    // A rollback follows a rename backwards.
    const gft_field *later = rename_target(to, field, from);
    if (later && !field_named(to, later->name) && (!former || was_named(later, former->name))) {
        return later;
    }
    if (former) {
        return former;
    }
    // A new field may take the name that a renamed one has given up.
    const gft_field *same = field_named(from, field->name);
    return same && !rename_target(from, same, to) ? same : NULL;
}

const gft_field *field_target(const gft_type *to, const gft_field *field, const gft_type *from) {
    for (uint32_t f = 0; f < to->count; f++) {
        if (field_source(to, &to->fields[f], from) == field) {
            return &to->fields[f];
        }
    }
    return NULL;
}

bool field_holds_text(const gft_field *field) {
    return field->form == GFT_FORM_TEXT ||
           (field->form == GFT_FORM_PLAIN && field->type->kind == GFT_KIND_NAME);
}

bool type_converts(const gft_type *to, const gft_type *from) {
    if (to->kind != from->kind) {
        return type_is_number(to) && type_is_number(from);
    }
    if (to->kind == GFT_KIND_VECTOR) {
        return to->size == from->size ||
               (to->size <= sizeof(gft_vec4) && from->size <= sizeof(gft_vec4));
    }
    return to->kind != GFT_KIND_HANDLE || to->name == from->name;
}

bool field_converts(const gft_field *to, const gft_field *from) {
    if (field_holds_text(to) && field_holds_text(from)) {
        return true;
    }
    if (to->form != from->form && !(form_is_by_value(to->form) && form_is_by_value(from->form))) {
        return false;
    }
    return to->type ? type_converts(to->type, from->type) : to->target == from->target;
}

static int constant_named(const gft_type *type, const char *name) {
    for (uint32_t i = 0; i < type->count; i++) {
        if (type->constants[i] == name) {
            return (int)i;
        }
    }
    return -1;
}

int constant_target(const gft_type *to, const gft_type *from, int index) {
    if (index < 0 || (uint32_t)index >= from->count) {
        return -1;
    }
    const int same = constant_named(to, from->constants[index]);
    // A new name in the very place of one that has gone is that constant, renamed.
    const bool renamed =
        (uint32_t)index < to->count && constant_named(from, to->constants[index]) < 0;
    return same < 0 && renamed ? index : same;
}
