// The command that makes a prefab of entities, and puts an instance of it in their place.
#include "scene_edit.h"

GFT_STRUCT(inspect_make_prefab,
    (gft_json_value, entities),
    (text(128), name)); // of the file, which is put beside the level's

typedef struct making {
    selection chosen;
    gft_json_draft *draft; // the prefab's
    outline entries;
    gft_path path;
    const char *name;
    gft_json_value instance; // its object in the level
    gft_json_value group;    // the top of a prefab of several entities
    gft_vec3 middle;         // of those, where the instance goes
} making;

static bool open_prefab(making *m) {
    scene_edit *edit = &m->chosen.edit;
    char file[256];
    (void)snprintf(file, sizeof file, "%s.prefab.json", m->name);
    if (!m->name[0] || m->name[0] == '.' || strpbrk(m->name, "/\\:*?\"<>|#") ||
        !gft_path_beside(&m->path, edit->path.text, file)) {
        return gft_fail(edit->error, "give a \"name\" that a file can have");
    }
    if (gft_platform->entry_kind(m->path.text) != GFT_ENTRY_MISSING) {
        return gft_fail(edit->error, "there is a %s already; choose another name", file);
    }
    m->draft = gft_json_edit->open_like(edit->draft, "{\"entities\": []}", edit->error);
    return m->draft != NULL;
}

static gft_json_value top_of_prefab(const making *m) {
    return gft_json->member(gft_json_edit->root(m->draft), "entities");
}

static bool copy_entities(making *m) {
    scene_edit *edit = &m->chosen.edit;
    gft_json_value list = top_of_prefab(m);
    if (m->chosen.tops.count > 1) {
        m->group = gft_json_edit->insert(m->draft, (gft_json_slot){.list = list}, "{}");
        scene_put_text(m->draft, (gft_json_slot){m->group, NULL, "name"}, m->name);
        list = gft_json_edit->insert(m->draft, (gft_json_slot){m->group, NULL, "children"}, "[]");
    }
    for (uint32_t i = 0; i < edit->copies.count; i++) {
        edit->copies.items[i] = (entry_id){0};
    }
    bool copied = true;
    for (uint32_t number = 1; copied && number <= edit->before.entries.count; number++) {
        const bool is_top = m->chosen.top_of.items[number] == number;
        if (scene_stands_apart(&m->chosen, number)) {
            const gft_json_value original = outline_at(&edit->before, number)->id.object;
            const gft_json_value copy = gft_json_edit->copy(
                m->draft, (gft_json_slot){.list = is_top ? list : top_of_prefab(m)}, original);
            gft_json_edit->remove(m->draft, is_top ? gft_json->member(copy, "parent") : NULL);
            copied = scene_note_copy(edit, original, copy);
        }
    }
    return copied;
}

// Several entities are placed about their middle. One is placed at the origin.
static bool center_entities(making *m) {
    scene_edit *edit = &m->chosen.edit;
    const uint32_t parent = outline_at(&edit->before, m->chosen.tops.items[0])->parent;
    gft_affine above = scene_stated_matrix(edit, parent), inverse = gft_affine_identity();
    gft_box bounds = gft_box_empty();
    gft_affine_invert(&inverse, &above);
    for (uint32_t i = 0; i < m->chosen.tops.count; i++) {
        const gft_affine world = scene_stated_matrix(edit, m->chosen.tops.items[i]);
        bounds = gft_box_grow(bounds, gft_affine_point(&inverse, gft_affine_position(&world)));
    }
    m->middle = gft_box_center(bounds);
    m->middle.y = bounds.min.y;
    m->middle = m->chosen.tops.count > 1
                    ? gft_vec3_make(gft_round(m->middle.x * 100) / 100 + 0.0f,
                                    gft_round(m->middle.y * 100) / 100 + 0.0f,
                                    gft_round(m->middle.z * 100) / 100 + 0.0f)
                    : scene_stated_transform(edit, m->chosen.tops.items[0]).position;
    const gft_affine shift =
        gft_affine_make(m->middle, gft_quat_identity(), gft_vec3_make(1, 1, 1));
    above = gft_affine_mul(&above, &shift);
    bool centered = true;
    for (uint32_t i = 0; centered && i < m->chosen.tops.count; i++) {
        centered = scene_keep_pose(edit, m->chosen.tops.items[i], &above);
    }
    return centered;
}

// The first of the entities becomes the instance, and keeps only its name and its parent.
static bool leave_instance(making *m, gft_scene_file prefab) {
    scene_edit *edit = &m->chosen.edit;
    const outline_entry *first = outline_at(&edit->before, m->chosen.tops.items[0]);
    const gft_json_value instance = m->instance = first->id.object;
    for (uint32_t number = 1; number <= edit->before.entries.count; number++) {
        const uint32_t inner = outline_number(&m->entries, edit->copies.items[number - 1]);
        edit->ids.items[number - 1] =
            inner ? (entry_id){instance, inner - 1} : edit->ids.items[number - 1];
        if (scene_stands_apart(&m->chosen, number) && number != m->chosen.tops.items[0]) {
            scene_remove_object(edit, outline_at(&edit->before, number)->id.object);
        }
    }
    for (gft_json_value member = gft_json->first(instance), next; member; member = next) {
        next = gft_json->next(member);
        if (strcmp(gft_json->key(member), "parent") != 0 &&
            (m->group || strcmp(gft_json->key(member), "name") != 0)) {
            gft_json_edit->remove(edit->draft, member);
        }
    }
    object_facts *facts = gft_map_put(&edit->facts, key_of_object(instance));
    if (!facts) {
        return edit_out_of_memory(edit->error);
    }
    facts->prefab = prefab;
    scene_put_text(edit->draft, (gft_json_slot){instance, NULL, "prefab"},
                   file_title(gft_names->intern(m->path.text)));
    const gft_type *type = gft_type_of(gft_transform);
    component_change change = {0};
    const place top = {.file = prefab, .number = 1};
    bool left = scene_edit_settle(edit) && place_read(&top, type, &change.inherited, edit->error) &&
                place_read(&top, type, &change.before, edit->error) &&
                place_read(&top, type, &change.after, edit->error);
    if (left && change.after.data) {
        ((gft_transform *)change.after.data)->position = m->middle;
        left = scene_splice(edit, (entry_id){instance, 0}, &change);
    }
    scene_free_change(&change);
    gft_json_edit->tidy(edit->draft, instance);
    return left && scene_edit_commit(edit);
}

static bool write_prefab(making *m) {
    scene_edit *edit = &m->chosen.edit;
    uint64_t text;
    gft_error *error = edit->error;
    if (!scene_edit_list(edit, m->draft, top_of_prefab(m), &m->entries) ||
        !(scene_respell(edit, m->draft, &m->entries, true) ||
          gft_fail(error, "no prefab can be made of that: %s", error->message)) ||
        !scene_edit_print(edit, m->draft, &text)) {
        return false;
    }
    inspect_file *file = file_open(m->path.text, error);
    return file && step_write(file, text, error) && step_put_draft(file, text, error);
}

static bool make_prefab(gft_call *call, making *m, gft_json_value entities) {
    if (!scene_open_selection(&m->chosen, entities, &call->error) || !open_prefab(m) ||
        !center_entities(m) || !copy_entities(m) || !write_prefab(m)) {
        return false;
    }
    const gft_scene_file prefab = gft_scene_file_load(m->path.text);
    const bool made = leave_instance(m, prefab);
    gft_resource->release(gft_handle_of(prefab));
    if (made) {
        scene_report_entry(&m->chosen.edit, (entry_id){m->instance, 0}, call->reply, "id");
        gft_json->write_text(call->reply, "file", m->path.text);
    }
    return made;
}

GFT_COMMAND(make_prefab, inspect_make_prefab, asked,
            "Writes entities as a new prefab, and puts an instance of it in their place") {
    edits->joined_until = 0;
    if (!edit_begin(&call->error)) {
        return false;
    }
    making m = {.name = asked->name};
    const bool made = make_prefab(call, &m, asked->entities);
    scene_close_selection(&m.chosen);
    gft_json_edit->close(m.draft);
    outline_free(&m.entries);
    if (!made && step_apply(&edits->open, false, NULL)) {
        step_free(&edits->open);
    }
    return edit_end("make_prefab", made, &call->error);
}

void prefabs_attach(void) {
    inspect_add_file_command(&make_prefab_command);
}
