// Walks a value and its earlier versions together. Each part is followed back through the
// migrations for as long as it is still what the migration left.
#include "types/recovery.h"

#include "types/array_matching.h"
#include "types/losses.h"
#include "types/matching.h"
#include "types/values.h"

#include <stdlib.h>

// One version of a list: its items, and which of them stand for those of the newest version.
typedef struct list_version {
    gft_field item;
    field_items items;
    uint32_t *slots; // by the newest version's index; for arrays alone
} list_version;

static void recover(recovery *result, field_view out, history past);

static history before_next_migration(history past) {
    return (history){past.versions + 2, past.count - 2};
}

// Whether the next migration back left the part as it is in the first version. A part that has
// gone since, with no migration in the log to show for it, held its default when it went.
static bool is_untouched(history past) {
    if (past.count < 3) {
        return false;
    }
    const field_view now = past.versions[0], left = past.versions[1];
    if (!left.value) {
        return !now.value;
    }
    return now.value ? leaf_round_trips(now, left, CONVERT_LIVE)
                     : field_equal(left.field, left.value, left.defaults);
}

static void convert_afresh(recovery *result, field_view out, field_view source) {
    memcpy(out.value, out.defaults, out.field->size);
    result->failed |= !field_convert(out, source, CONVERT_LIVE);
    result->changed = true;
}

// The components that a vector gains are those it had before, even if the others have changed.
static void recover_vector_tail(recovery *result, field_view out, history past) {
    uint32_t known = past.versions[0].field->size;
    for (uint32_t i = 1; i < past.count && known < out.field->size; i++) {
        const field_view older = past.versions[i];
        const uint32_t size = !older.value                          ? 0
                              : older.field->size < out.field->size ? older.field->size
                                                                    : out.field->size;
        if (size > known && i % 2 == 0) {
            memcpy(out.value + known, older.value + known, size - known);
            result->changed = true;
        }
        known = size > known ? size : known;
    }
}

static void recover_leaf(recovery *result, field_view out, history past) {
    history origin = past;
    for (history at = past; is_untouched(at);) {
        at = before_next_migration(at);
        origin = at.versions[0].value ? at : origin;
    }
    if (origin.versions != past.versions) {
        convert_afresh(result, out, origin.versions[0]);
    }
    if (out.field->type && out.field->type->kind == GFT_KIND_VECTOR) {
        recover_vector_tail(result, out, origin);
    }
}

// Follows the items of the first version through the others. A migration keeps them in place.
static bool match_versions(list_version *lists, history past) {
    const uint32_t count = lists[0].items.slots;
    const list_version *newer = &lists[0];
    bool ok = true;
    for (uint32_t i = 1; ok && i < past.count; i++) {
        if (!past.versions[i].value) {
            continue;
        }
        const bool in_place = i % 2 == 0 && newer == &lists[i - 1];
        uint32_t *step = malloc(((size_t)newer->items.slots + 1) * sizeof *step);
        lists[i].slots = malloc(((size_t)count + 1) * sizeof *step);
        ok = step && lists[i].slots &&
             (in_place || array_match_items(&newer->items, &lists[i].items, step));
        for (uint32_t item = 0; ok && item < count; item++) {
            const uint32_t slot = newer->slots ? newer->slots[item] : item;
            lists[i].slots[item] = in_place || slot == NO_SLOT ? slot : step[slot];
        }
        free(step);
        newer = &lists[i];
    }
    return ok;
}

static field_view item_in(field_view list, const list_version *version, const field_items *out,
                          uint32_t slot) {
    if (!list.value || !list.field->type) { // a text stands for one name
        return slot == 0 ? list : (field_view){0};
    }
    char *item =
        field_counterpart(out, version->slots ? version->slots[slot] : slot, &version->items);
    return item ? (field_view){&version->item, item, field_item_defaults(list, slot)}
                : (field_view){0};
}

static void recover_item(recovery *result, field_view out, history past) {
    const gft_type *type = out.field->type;
    for (uint32_t f = 0; type->fields && f < type->count; f++) {
        recover_field(result, out, &type->fields[f], past);
    }
    if (!type->fields) {
        recover_leaf(result, out, past);
    }
}

// Skips the versions that lack the part, and converts it from the one that had it last.
static bool reach_present_version(recovery *result, field_view out, history *past) {
    const bool was_absent = !past->versions[0].value;
    while (!past->versions[0].value) {
        if (!is_untouched(*past)) {
            return false;
        }
        *past = before_next_migration(*past);
    }
    if (was_absent) {
        convert_afresh(result, out, past->versions[0]);
    }
    return !result->failed;
}

static void recover_items(recovery *result, field_view out, history past, list_version *lists,
                          field_view *items) {
    const gft_field item = field_of_type(out.field->type);
    const field_items outs = field_items_of(out.field, out.value);
    for (uint32_t i = 0; i < past.count; i++) {
        const field_view list = past.versions[i];
        if (list.value && list.field->type) {
            lists[i].item = field_of_type(list.field->type);
            lists[i].items = field_items_of(list.field, list.value);
        }
    }
    result->failed |= out.field->form == GFT_FORM_ARRAY && !match_versions(lists, past);
    for (uint32_t slot = 0; !result->failed && slot < outs.slots; slot++) {
        const field_view out_item = {&item, field_item(&outs, slot),
                                     field_item_defaults(out, slot)};
        for (uint32_t i = 0; out_item.value && i < past.count; i++) {
            items[i] = item_in(past.versions[i], &lists[i], &outs, slot);
        }
        history item_past = {items, past.count};
        if (out_item.value && reach_present_version(result, out_item, &item_past)) {
            recover_item(result, out_item, item_past);
        }
    }
}

static void recover(recovery *result, field_view out, history past) {
    if (!reach_present_version(result, out, &past) || past.count < 3) {
        return;
    }
    if (!out.field->type) {
        recover_leaf(result, out, past);
        return;
    }
    list_version *lists = calloc(past.count, sizeof *lists);
    field_view *items = calloc(past.count, sizeof *items);
    result->failed |= !lists || !items;
    if (lists && items) {
        recover_items(result, out, past, lists, items);
    }
    for (uint32_t i = 0; lists && i < past.count; i++) {
        free(lists[i].slots);
    }
    free(lists);
    free(items);
}

void recover_field(recovery *result, field_view out, const gft_field *field, history past) {
    field_view *versions = result->failed ? NULL : calloc(past.count, sizeof *versions);
    if (!versions) {
        result->failed = true;
        return;
    }
    // Each version is matched with the nearest that has the field, so renames are followed.
    const gft_type *newer = out.field->type;
    const gft_field *newer_field = field;
    for (uint32_t i = 0; i < past.count; i++) {
        const field_view whole = past.versions[i];
        const gft_field *source =
            whole.value ? field_source(newer, newer_field, whole.field->type) : NULL;
        if (source && field_converts(field, source)) {
            versions[i] = field_within(whole, source);
            newer = whole.field->type;
            newer_field = source;
        }
    }
    const field_view part = field_within(out, field);
    if (!versions[0].value || !fields_are_alike(part, versions[0])) {
        recover(result, part, (history){versions, past.count});
    }
    free(versions);
}
