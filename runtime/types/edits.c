// Compares two descriptions of one type, in words.
#include "types/edits.h"

#include "types/fields.h"
#include "types/matching.h"

typedef struct label {
    char text[160];
} label;

// The structs above the one being compared, so that a type that holds itself ends the walk.
typedef struct place {
    const struct place *outer;
    const gft_type *type;
    label path; // "" or "stats."
} place;

typedef struct report {
    const char *root;
    gft_error summary;
    gft_error *error;
} report;

GFT_PRINTF(2, 3) static void note(report *r, const char *format, ...) {
    char *text = r->summary.message;
    if (text[0]) {
        gft_fail(&r->summary, "%s, ", text);
    }
    const size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + length, sizeof r->summary.message - length, format, arguments);
    va_end(arguments);
}

// The field's type as it is declared.
static label format_type(const gft_field *field) {
    static const char *const forms[] = {"",    "fixed", "text",    "array",
                                        "map", "table", "pointer", "foreign"};
    const char *type = field->type ? field->type->name : field->target;
    label out;
    if (field->form == GFT_FORM_PLAIN) {
        (void)snprintf(out.text, sizeof out.text, "%s", type);
    } else if (field->form == GFT_FORM_FIXED) {
        (void)snprintf(out.text, sizeof out.text, "fixed(%s, %u)", type, field->count);
    } else if (field->form == GFT_FORM_TEXT) {
        (void)snprintf(out.text, sizeof out.text, "text(%u)", field->count);
    } else {
        (void)snprintf(out.text, sizeof out.text, "%s(%s)", forms[field->form], type);
    }
    return out;
}

static void compare_constants(report *r, const char *path, const gft_field *to,
                              const gft_field *from) {
    note(r, "matched the constants of %s%s by name", path, to->name);
    for (uint32_t i = 0; i < from->type->count; i++) {
        if (constant_target(to->type, from->type, (int)i) < 0) {
            note(r, "dropped the constant %s", from->type->constants[i]);
        }
    }
}

static bool compare_structs(report *r, const place *at, const gft_type *from,
                            const char *to_default, const char *from_default);

static bool compare_nested(report *r, const place *at, const gft_field *to, const gft_field *from,
                           const char *to_default, const char *from_default) {
    for (const place *outer = at; outer; outer = outer->outer) {
        if (outer->type == to->type) {
            return true;
        }
    }
    place inner = {at, to->type, {""}};
    (void)snprintf(inner.path.text, sizeof inner.path.text, "%.100s%.50s.", at->path.text,
                   to->name);
    const bool by_value = form_is_by_value(to->form);
    return compare_structs(r, &inner, from->type, by_value ? to_default : to->type->defaults,
                           by_value ? from_default : from->type->defaults);
}

static bool compare_fields(report *r, const place *at, const gft_field *to, const gft_field *from,
                           const char *to_default, const char *from_default) {
    const char *path = at->path.text;
    const label was = format_type(from);
    const label is = format_type(to);
    if (!field_converts(to, from)) {
        return gft_fail(r->error,
                        "%s.%s%s cannot be migrated from %s to %s; give the field a new name "
                        "to start it from its default",
                        r->root, path, to->name, was.text, is.text);
    }
    if (to->name != from->name) {
        note(r, "renamed %s%s to %s", path, from->name, to->name);
    }
    const bool retyped = strcmp(was.text, is.text) != 0;
    if (retyped) {
        note(r, "changed %s%s from %s to %s", path, to->name, was.text, is.text);
    }
    if (to->type && to->type->fields) {
        return compare_nested(r, at, to, from, to_default, from_default);
    }
    if (to->type && to->type->constants && to->type->layout != from->type->layout) {
        compare_constants(r, path, to, from);
    } else if (!retyped && memcmp(to_default, from_default, to->size) != 0) {
        note(r, "new default for %s%s", path, to->name);
    }
    return true;
}

static bool compare_structs(report *r, const place *at, const gft_type *from,
                            const char *to_default, const char *from_default) {
    const gft_type *to = at->type;
    const gft_field *previous = NULL;
    bool reordered = false;
    for (const gft_field *field = to->fields; field < to->fields + to->count; field++) {
        const gft_field *source = field_source(to, field, from);
        if (!source) {
            note(r, "added %s%s", at->path.text, field->name);
            continue;
        }
        if (!compare_fields(r, at, field, source, to_default + field->offset,
                            from_default + source->offset)) {
            return false;
        }
        reordered = reordered || (previous && source < previous);
        previous = source;
    }
    for (const gft_field *old = from->fields; old < from->fields + from->count; old++) {
        if (!field_target(to, old, from)) {
            note(r, "dropped %s%s", at->path.text, old->name);
        }
    }
    if (reordered) {
        note(r, "reordered the fields of %s", to->name);
    }
    return true;
}

bool edits_check(const gft_type *to, const gft_type *from, gft_error *summary, gft_error *error) {
    report r = {.root = to->name, .error = error};
    const place top = {NULL, to, {""}};
    const bool ok = compare_structs(&r, &top, from, to->defaults, from->defaults);
    if (summary) {
        *summary = r.summary;
    }
    return ok;
}

bool edits_check_pointers(const type_list *to, const type_list *from, gft_error *error) {
    for (uint32_t i = 0; i < to->count; i++) {
        const gft_type *holder = to->items[i];
        const gft_type *old_holder = type_list_find(from, holder->name);
        for (uint32_t f = 0;
             holder->fields && old_holder && old_holder->fields && f < holder->count; f++) {
            const gft_field *field = &holder->fields[f];
            if (field->form != GFT_FORM_POINTER || !field_source(holder, field, old_holder)) {
                continue;
            }
            const gft_type *target = type_list_find(to, field->target);
            const gft_type *old_target = type_list_find(from, field->target);
            if (target && old_target && target->layout != old_target->layout) {
                return gft_fail(error,
                                "the layout of %s has changed, and it cannot be migrated, because "
                                "%s.%s points to it; undo the edit, or reset the module, or move "
                                "the game into a new process with `graft reset --process`",
                                target->name, holder->name, field->name);
            }
        }
    }
    return true;
}
