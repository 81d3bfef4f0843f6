// Writes the change of a described value into a draft, a field at a time.
#include "drafts/draft.h"

#include "types/fields.h"
#include "types/values.h"
#include "json/writer.h"

typedef struct updater {
    gft_json_draft *draft;
    gft_json_change change;
    gft_json_text text;
} updater;

// Where a field or an item is written: over `node`, or if that is NULL at the end of `list`.
typedef struct target {
    draft_node *node;
    draft_node *list;
    const char *key;
} target;

// NULL on failure.
static draft_node *write_json(updater *u, target at, const char *json) {
    if (at.node) {
        draft_assign(u->draft, &at.node->value, json);
        return at.node;
    }
    return node_of(draft_insert(u->draft, (gft_json_slot){&at.list->value, NULL, at.key}, json));
}

// Gives the target's list, which is made an empty one if it is absent or something else.
static draft_node *open_list(updater *u, target at, gft_json_kind kind) {
    return at.node && at.node->value.kind == kind
               ? at.node
               : write_json(u, at, kind == GFT_JSON_ARRAY ? "[]" : "{}");
}

static void write_whole(updater *u, target at, const gft_field *field, const char *value) {
    gft_error misspelling = {""};
    json_sink sink = {.text = &u->text,
                      .limit = GFT_MAX_FILE_SIZE,
                      .speller = u->change.spell ? &u->change : NULL,
                      .misspelling = &misspelling};
    const draft_node *example = at.node  ? at.node
                                : at.key ? draft_example(u->draft, at.key)
                                         : at.list->last;
    u->text.count = 0;
    const bool printed =
        (field->form == GFT_FORM_PLAIN && draft_notate(&sink, field->type, value, example)) ||
        json_print_field(&sink, field, value);
    if (!printed || sink.full || sink.unreadable || misspelling.message[0]) {
        draft_fail(u->draft, misspelling.message[0] ? misspelling.message
                             : sink.unreadable      ? sink.unreadable
                                                    : JSON_OUT_OF_MEMORY);
    } else {
        write_json(u, at, u->text.items);
    }
}

static void update_field(updater *u, target at, const gft_field *field, const char *before,
                         const char *after);

static void update_struct(updater *u, draft_node *object, const gft_type *type, const char *before,
                          const char *after) {
    for (uint32_t i = 0; object && i < type->count; i++) {
        const gft_field *field = &type->fields[i];
        if (field->target || field_equal(field, before + field->offset, after + field->offset)) {
            continue;
        }
        draft_node *member = first_of(object);
        while (member && gft_field_for_key(type, member->value.key) != field) {
            member = next_of(member);
        }
        update_field(u, (target){member, object, field->name}, field, before + field->offset,
                     after + field->offset);
    }
}

// An array's items are read over their type's defaults, and a fixed array's over what it had.
static void update_items(updater *u, draft_node *list, const gft_field *field, const char *before,
                         const char *after) {
    const field_items old = field_items_of(field, before), now = field_items_of(field, after);
    const gft_field single = field_of_type(field->type);
    const bool is_fixed = field->form == GFT_FORM_FIXED;
    uint32_t count = now.slots;
    while (is_fixed && count > list->value.count &&
           value_equal(field->type, field_item(&old, count - 1), field_item(&now, count - 1))) {
        count--;
    }
    while (list->value.count > count) {
        draft_remove(u->draft, &list->last->value);
    }
    draft_node *item = first_of(list);
    for (uint32_t i = 0; i < count; i++, item = item ? next_of(item) : NULL) {
        const char *former =
            is_fixed || (item && i < old.slots) ? field_item(&old, i) : field->type->defaults;
        if (!item || !value_equal(field->type, former, field_item(&now, i))) {
            update_field(u, (target){item, list, NULL}, &single, former, field_item(&now, i));
        }
    }
}

static void update_field(updater *u, target at, const gft_field *field, const char *before,
                         const char *after) {
    if (field->form == GFT_FORM_PLAIN && field->type->kind == GFT_KIND_STRUCT) {
        update_struct(u, open_list(u, at, GFT_JSON_OBJECT), field->type, before, after);
    } else if (field->form == GFT_FORM_FIXED || field->form == GFT_FORM_ARRAY) {
        draft_node *list = open_list(u, at, GFT_JSON_ARRAY);
        if (list) {
            update_items(u, list, field, before, after);
        }
    } else {
        write_whole(u, at, field, after);
    }
}

void draft_update(gft_json_draft *draft, gft_json_value value, const gft_json_change *change) {
    updater u = {.draft = draft};
    gft_desc_copy(gft_json_change, &u.change, change);
    const gft_field whole = field_of_type(u.change.type);
    if (value && !value_equal(u.change.type, u.change.before, u.change.after)) {
        update_field(&u, (target){.node = node_of(value)}, &whole, u.change.before, u.change.after);
    }
    if (value && value->parent && !value->place) { // it is new, and has now grown
        draft_wrap(draft, node_of(value));
    }
    gft_array_free(&u.text);
}
