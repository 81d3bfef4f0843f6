// Walks down two captures along the fields whose checksums differ.
#include "capture/difference.h"

#include "capture/checksum.h"
#include "capture/chunks.h"
#include "capture/participants.h"
#include "types/fields.h"
#include "json/writer.h"

enum { LONGEST_VALUE = 200 };

typedef struct search {
    const capture_part *part; // of the capture before
    gft_error path;
    gft_capture_place place;
    capture_difference *found;
} search;

static void descend(search *s, const gft_type *type, const char *a, const char *b);

static void conclude(search *s, const char *how) {
    s->found->module = s->place.module;
    gft_fail(&s->found->text, "%s%s%s %s", s->path.message, s->place.what[0] ? " of " : "",
             s->place.what, how);
}

static gft_error text_of(const gft_field *field, const char *value) {
    gft_json_text text = {0};
    gft_json_writer *writer = json_open_text(&text, LONGEST_VALUE);
    json_write_field(writer, NULL, field, value);
    gft_error result;
    const bool ok = json_finish(writer, NULL);
    gft_fail(&result, "%.*s", ok ? (int)strcspn(text.items, "\n") : 3, ok ? text.items : "...");
    gft_array_free(&text);
    return result;
}

static void conclude_with_values(search *s, const gft_field *field, const char *a, const char *b) {
    gft_error how = {"is another"};
    if (!field->type || field->type->kind != GFT_KIND_HANDLE) { // the world has moved on from those
        gft_fail(&how, "was %s, and is %s", text_of(field, a).message, text_of(field, b).message);
    }
    conclude(s, how.message);
}

static void conclude_with_counts(search *s, uint32_t a, uint32_t b) {
    gft_error how;
    gft_fail(&how, "had %u items, and has %u", a, b);
    conclude(s, how.message);
}

static bool differ(const gft_type *type, const char *a, const char *b) {
    return checksum_of_values(type, a, 1) != checksum_of_values(type, b, 1);
}

static void descend_chunks(search *s, gft_chunk handle, gft_chunk other) {
    const chunk *a = chunk_of(handle), *b = chunk_of(other);
    if (!a || !b || a->type != b->type) {
        conclude(s, "holds another type");
        return;
    }
    gft_fail(&s->path, "%s", a->type->name);
    for (uint32_t i = 0; i < a->count && i < b->count; i++) {
        const size_t at = (size_t)i * a->type->size;
        if (differ(a->type, a->values + at, b->values + at)) {
            module *owner = module_named(&modules, s->part->module);
            if (owner) {
                participant_locate(owner, s->part->type, s->part->values, handle, i, &s->place);
            }
            descend(s, a->type, a->values + at, b->values + at);
            return;
        }
    }
    conclude_with_counts(s, a->count, b->count);
}

static void descend_field(search *s, const gft_field *field, const char *a, const char *b) {
    gft_fail(&s->path, "%s.%s", s->path.message, field->name);
    if (!field->type) {
        conclude_with_values(s, field, a, b);
        return;
    }
    const field_items left = field_items_of(field, a), right = field_items_of(field, b);
    for (uint32_t slot = 0; slot < left.slots; slot++) {
        const char *item = field_item(&left, slot);
        const char *other = item ? field_counterpart(&left, slot, &right) : NULL;
        if (other && differ(field->type, item, other)) {
            if (field->form != GFT_FORM_PLAIN) {
                gft_fail(&s->path, "%s[%u]", s->path.message, slot);
            }
            descend(s, field->type, item, other);
            return;
        }
    }
    conclude_with_counts(s, left.raw.array.count, right.raw.array.count);
}

static void descend(search *s, const gft_type *type, const char *a, const char *b) {
    if (type->family == gft_type_of(gft_chunk)->family) {
        descend_chunks(s, *(const gft_chunk *)a, *(const gft_chunk *)b);
        return;
    }
    for (uint32_t f = 0; type->fields && f < type->count; f++) {
        const gft_field *field = &type->fields[f];
        const char *left = a + field->offset, *right = b + field->offset;
        if (checksum_of_field(field, left) != checksum_of_field(field, right)) {
            descend_field(s, field, left, right);
            return;
        }
    }
    const gft_field whole = field_of_type(type);
    conclude_with_values(s, &whole, a, b);
}

static bool compare_parts(const capture_part *a, const capture_part *b, capture_difference *found) {
    search s = {.part = a, .place.module = a->module, .found = found};
    gft_fail(&s.path, "%s", a->type->name);
    if (!b || a->type != b->type || a->count != b->count) {
        conclude(&s, a->kind == PART_EVENTS ? "was not posted alike" : "is not there alike");
        return true;
    }
    for (size_t at = 0; at < (size_t)a->count * a->type->size; at += a->type->size) {
        if (differ(a->type, a->values + at, b->values + at)) {
            descend(&s, a->type, a->values + at, b->values + at);
            return true;
        }
    }
    return false;
}

// The first run of events from `*next` on that counts in the checksum, or NULL.
static const capture_part *next_events(const capture *c, uint32_t *next) {
    while (*next < c->parts.count) {
        const capture_part *part = &c->parts.items[(*next)++];
        if (part->kind == PART_EVENTS && part->is_checked) {
            return part;
        }
    }
    return NULL;
}

static bool compare_kind(const capture *before, const capture *after, capture_part_kind kind,
                         capture_difference *found) {
    for (uint32_t i = 0; i < before->parts.count; i++) {
        const capture_part *part = &before->parts.items[i];
        if (part->kind == kind && part->is_checked &&
            compare_parts(part, capture_find(after, kind, part->module), found)) {
            return true;
        }
    }
    return false;
}

// A module's state comes first, since it says for certain whose the difference is.
bool capture_first_difference(const capture *before, const capture *after,
                              capture_difference *found) {
    if (compare_kind(before, after, PART_STATE, found) ||
        compare_kind(before, after, PART_PARTICIPANT, found)) {
        return true;
    }
    for (uint32_t left = 0, right = 0;;) {
        const capture_part *a = next_events(before, &left), *b = next_events(after, &right);
        if (!a && !b) {
            return false;
        }
        if (compare_parts(a ? a : b, a ? b : NULL, found)) {
            return true;
        }
    }
}
