// Finds lost values. A value is lost if the conversion's result, converted back, would not give it.
#include "types/losses.h"

#include "types/matching.h"
#include "types/values.h"

#include <graft/math.h>

typedef struct search {
    convert_mode mode;
    gft_loss_fn lost;
    void *context;
    size_t index; // of the value being compared
} search;

// The fields that lead from the value to the one being compared, from the inside out.
typedef struct field_path {
    const struct field_path *outer;
    const char *name;
} field_path;

// Values of one struct, side by side with what they were converted from.
typedef struct pairs {
    field_view out;
    field_view in;
    size_t count;
} pairs;

static gft_bytes text_at(const gft_field *field, const char *value) {
    if (field->form != GFT_FORM_TEXT) {
        return gft_bytes_of(gft_name_text(*(const gft_name *)value));
    }
    const char *end = memchr(value, 0, field->size);
    return (gft_bytes){(const uint8_t *)value, end ? (size_t)(end - value) : field->size};
}

static bool same_text(gft_bytes a, gft_bytes b) {
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

bool leaf_round_trips(field_view now, field_view then, convert_mode mode) {
    if (field_holds_text(now.field)) {
        const gft_bytes text = text_at(now.field, now.value);
        const bool follows =
            mode == CONVERT_LIVE && same_text(text, text_at(now.field, now.defaults));
        return same_text(follows ? text_at(then.field, then.defaults) : text,
                         text_at(then.field, then.value));
    }
    _Alignas(double) char back[sizeof(gft_affine)];
    if (then.field->size > sizeof back) {
        return memcmp(now.value, then.value, then.field->size) == 0;
    }
    memcpy(back, then.defaults, then.field->size);
    field_convert((field_view){then.field, back, then.defaults}, now, mode);
    return memcmp(back, then.value, then.field->size) == 0;
}

bool fields_are_alike(field_view a, field_view b) {
    return a.field->type == b.field->type && a.field->form == b.field->form &&
           a.field->size == b.field->size && memcmp(a.defaults, b.defaults, a.field->size) == 0;
}

static void format_path(gft_error *path, const field_path *at) {
    if (at->outer) {
        format_path(path, at->outer);
    }
    const size_t length = strlen(path->message);
    (void)snprintf(path->message + length, sizeof path->message - length, "%s%s",
                   at->outer ? "." : "", at->name);
}

static void report(const search *s, gft_loss_kind kind, const field_path *at, field_view in) {
    gft_error path;
    path.message[0] = 0;
    if (s->mode != CONVERT_LIVE) { // the migration log needs none, and may have millions of losses
        format_path(&path, at);
    }
    s->lost(&(gft_loss){s->index, kind, path.message, in.field, in.value}, s->context);
}

static void compare_structs(search *s, const field_path *outer, pairs values);

// False if an item was narrowed or cut off. Structs among the items report their own fields.
static bool items_survive(search *s, const field_path *at, field_view out, field_view in) {
    const gft_field in_item = field_of_type(in.field->type);
    const gft_field out_item = field_of_type(out.field->type);
    const field_items sources = field_items_of(in.field, in.value);
    const field_items results = field_items_of(out.field, out.value);
    bool survive = true;
    for (uint32_t slot = 0; slot < sources.slots; slot++) {
        const field_view then = {&in_item, field_item(&sources, slot),
                                 field_item_defaults(in, slot)};
        if (!then.value) {
            continue;
        }
        if (slot >= results.slots) {
            survive &= value_equal(in_item.type, then.value, then.defaults);
            continue;
        }
        const field_view now = {&out_item, field_item(&results, slot),
                                field_item_defaults(out, slot)};
        if (in_item.type->fields) {
            compare_structs(s, at, (pairs){now, then, 1});
        } else {
            survive &= leaf_round_trips(now, then, s->mode);
        }
    }
    return survive;
}

// `out.field` is NULL if the field has been dropped.
static void compare_fields(search *s, const field_path *at, field_view out, field_view in) {
    if (!out.field || !field_converts(out.field, in.field)) {
        if (s->mode == CONVERT_LIVE ? !field_equal(in.field, in.value, in.defaults)
                                    : !in.field->target) {
            report(s, out.field ? GFT_LOSS_MISMATCHED : GFT_LOSS_DROPPED, at, in);
        }
    } else if (out.field->type && in.field->type ? !items_survive(s, at, out, in)
                                                 : !leaf_round_trips(out, in, s->mode)) {
        report(s, GFT_LOSS_NARROWED, at, in);
    }
}

// A field at a time, so that fields are matched once and those that are alike cost nothing.
static void compare_structs(search *s, const field_path *outer, pairs values) {
    const gft_type *to = values.out.field->type, *from = values.in.field->type;
    for (const gft_field *field = from->fields; field < from->fields + from->count; field++) {
        const gft_field *target = field_target(to, field, from);
        field_view in = field_within(values.in, field);
        field_view out = target ? field_within(values.out, target) : (field_view){0};
        if (target && field_converts(target, field) && fields_are_alike(out, in)) {
            continue;
        }
        const field_path at = {outer, field->name};
        for (size_t i = 0; i < values.count; i++) {
            s->index = outer ? s->index : i;
            compare_fields(s, &at, out, in);
            in.value += from->size;
            out.value = target ? out.value + to->size : NULL;
        }
    }
}

void losses_find(convert_mode mode, const gft_type *to, const void *out, const gft_type *from,
                 const void *in, size_t count, gft_loss_fn lost, void *context) {
    if (to == from || count == 0) {
        return;
    }
    search s = {mode, lost, context, 0};
    const gft_field whole_out = field_of_type(to), whole_in = field_of_type(from);
    pairs values = {
        {&whole_out, (char *)out, to->defaults}, {&whole_in, (char *)in, from->defaults}, count};
    if (to->fields && from->fields) {
        compare_structs(&s, NULL, values);
        return;
    }
    for (; s.index < count; s.index++) {
        compare_fields(&s, &(field_path){NULL, from->name}, values.out, values.in);
        values.out.value += to->size;
        values.in.value += from->size;
    }
}

bool value_convert_stored(const gft_type *to, void *out, const gft_type *from, const void *in,
                          size_t count, gft_loss_fn lost, void *context) {
    const bool converted = value_convert_as(CONVERT_STORED, to, out, from, in, count);
    if (converted && lost) {
        losses_find(CONVERT_STORED, to, out, from, in, count, lost, context);
    }
    return converted;
}
