// Writes changes of components into a scene file's text.
#include "scene_edit.h"

void scene_free_change(component_change *change) {
    value_free(&change->inherited);
    value_free(&change->before);
    value_free(&change->after);
}

gft_json_slot scene_member_slot(gft_json_value object, const char *key) {
    gft_json_value before = gft_json->first(object);
    while (before && strcmp(gft_json->key(before), "children") != 0 &&
           strcmp(gft_json->key(before), "overrides") != 0) {
        before = gft_json->next(before);
    }
    return (gft_json_slot){object, before, key};
}

static gft_json_value member_for(gft_json_value object, const gft_type *type) {
    gft_json_value member = gft_json->first(object);
    for (; member; member = gft_json->next(member)) {
        const char *key = gft_json->key(member);
        const gft_type *named = gft_is_reserved_key(key) ? NULL : gft_types->find(key, NULL);
        if (named && named->name == type->name) {
            break;
        }
    }
    return member;
}

// The object that has an entry's components: its own, or its override. NULL if it has none.
static gft_json_value holder_of(const scene_edit *edit, entry_id id) {
    const outline *entries = current_outline(edit);
    const uint32_t number = outline_number(entries, id);
    gft_json_value holder =
        id.inner ? gft_json->first(gft_json->member(id.object, "overrides")) : id.object;
    while (id.inner && holder &&
           outline_find(entries, number - id.inner, gft_json->key(holder)) != number) {
        holder = gft_json->next(holder);
    }
    return holder;
}

static gft_json_value add_override(scene_edit *edit, entry_id id) {
    const outline *entries = current_outline(edit);
    const uint32_t number = outline_number(entries, id);
    gft_path path;
    if (!outline_path(entries, number - id.inner, number, &path)) {
        gft_fail(edit->error,
                 "an override needs a path that leads to one entity; give this one, and "
                 "those above it, names of their own in the prefab");
        return NULL;
    }
    gft_json_value overrides = gft_json->member(id.object, "overrides");
    if (!overrides) {
        overrides =
            gft_json_edit->insert(edit->draft, scene_member_slot(id.object, "overrides"), "{}");
    }
    const gft_json_value added =
        gft_json_edit->insert(edit->draft, (gft_json_slot){overrides, NULL, path.text}, "{}");
    if (!added) {
        edit_out_of_memory(edit->error);
    }
    return added;
}

static void remove_if_empty_override(scene_edit *edit, entry_id id, gft_json_value holder) {
    const gft_json_value overrides = gft_json->member(id.object, "overrides");
    if (id.inner && holder && !gft_json->count(holder)) {
        gft_json_edit->remove(edit->draft, gft_json->count(overrides) == 1 ? overrides : holder);
    }
}

static const char *key_for(const gft_type *type) {
    const char *title = gft_type_title(type);
    const gft_type *named = gft_is_reserved_key(title) ? NULL : gft_types->find(title, NULL);
    return named && named->name == type->name ? title : type->name;
}

// People write the transform before the other components.
static gft_json_slot slot_for(gft_json_value holder, const gft_type *type) {
    gft_json_slot slot = scene_member_slot(holder, key_for(type));
    gft_json_value first = gft_json->first(holder);
    while (first != slot.before && gft_is_reserved_key(gft_json->key(first))) {
        first = gft_json->next(first);
    }
    slot.before = type->name == gft_type_of(gft_transform)->name ? first : slot.before;
    return slot;
}

bool scene_splice(scene_edit *edit, entry_id id, const component_change *change) {
    const gft_type *type = change->after.type;
    if (values_are_equal(change->before, change->after)) {
        return true;
    }
    gft_json_value holder = holder_of(edit, id), member = member_for(holder, type);
    if (!change->after.data && !change->inherited.data) {
        gft_json_edit->remove(edit->draft, member);
        remove_if_empty_override(edit, id, holder);
        return true;
    }
    holder = holder ? holder : add_override(edit, id);
    if (!holder) {
        return false;
    }
    const char *blank = change->after.data ? "{}" : "null";
    if (!member) {
        member = gft_json_edit->insert(edit->draft, slot_for(holder, type), blank);
    } else if (!change->before.data || !change->after.data) {
        gft_json_edit->assign(edit->draft, member, blank);
    }
    const void *before = change->before.data      ? change->before.data
                         : change->inherited.data ? change->inherited.data
                                                  : type->defaults;
    if (change->after.data) {
        gft_json_edit->update(edit->draft, member,
                              &(gft_json_change){sizeof(gft_json_change), type, before,
                                                 change->after.data, scene_spell, edit});
    }
    return true;
}

static void remove_fields(gft_json_draft *draft, gft_json_value object, const gft_type *type,
                          const char *a, const char *b) {
    for (gft_json_value member = gft_json->first(object), next; member; member = next) {
        const gft_field *field = gft_field_for_key(type, gft_json->key(member));
        next = gft_json->next(member);
        if (!field || gft_types->equal_field(field, a + field->offset, b + field->offset)) {
            continue;
        }
        const bool is_struct =
            field->form == GFT_FORM_PLAIN && field->type->kind == GFT_KIND_STRUCT;
        if (is_struct) {
            remove_fields(draft, member, field->type, a + field->offset, b + field->offset);
        }
        if (!is_struct || !gft_json->count(member)) {
            gft_json_edit->remove(draft, member);
        }
    }
}

void scene_unsplice(scene_edit *edit, entry_id id, inspect_value a, inspect_value b) {
    const gft_json_value holder = holder_of(edit, id), member = member_for(holder, a.type);
    if (!member || values_are_equal(a, b)) {
        return;
    }
    if (a.data && b.data) {
        remove_fields(edit->draft, member, a.type, a.data, b.data);
    }
    if (!a.data || !b.data || !gft_json->count(member)) {
        gft_json_edit->remove(edit->draft, member);
        remove_if_empty_override(edit, id, holder);
    }
}

bool scene_edit_print(scene_edit *edit, gft_json_draft *draft, uint64_t *text) {
    gft_json_text bytes = {0};
    const bool printed =
        gft_json_edit->print(draft, &bytes, edit->error) &&
        text_add((gft_bytes){(const uint8_t *)bytes.items, bytes.count}, text, edit->error);
    gft_array_free(&bytes);
    return printed;
}

bool scene_edit_commit(scene_edit *edit) {
    uint64_t text;
    if (!scene_edit_print(edit, edit->draft, &text)) {
        return false;
    }
    inspect_file *file = edits->files.items;
    while (file->path.text != edit->path.text) {
        file++;
    }
    return step_put_draft(file, text, edit->error);
}
