// Spells the references of a scene file, and has them follow entities that are renamed or moved.
#include "scene_edit.h"

typedef struct respelling {
    scene_edit *edit;
    gft_json_draft *draft;
    const outline *entries;
    bool must_lead_within;
    bool is_in_copy;
    GFT_MAP(const gft_type *) types; // by the hash of a key
} respelling;

// If memory runs out, the empty JSON makes the draft fail.
static void assign_text(gft_json_draft *draft, gft_json_value value, const char *text) {
    gft_json_text quoted = {0};
    gft_json_writer *writer = gft_json->open_text(&quoted, SIZE_MAX);
    gft_json->write_text(writer, NULL, text);
    gft_json_edit->assign(draft, value, gft_json->finish(writer, NULL) ? quoted.items : "");
    gft_array_free(&quoted);
}

void scene_put_text(gft_json_draft *draft, gft_json_slot slot, const char *text) {
    const gft_json_value member = gft_json->member(slot.list, slot.key);
    assign_text(draft, member ? member : gft_json_edit->insert(draft, slot, "null"), text);
}

void outline_spell(const outline *entries, uint32_t number, gft_path *text) {
    if (!outline_path(entries, 0, number, text)) {
        (void)snprintf(text->text, sizeof text->text, "#%u", number);
    }
}

// The length of the part of a reference that the file has. The rest leads to what a module makes.
static int stated_length(const scene_edit *edit, const char *reference, gft_path *stated) {
    (void)snprintf(stated->text, sizeof stated->text, "%s", reference);
    for (char *slash; !outline_find(&edit->before, 0, stated->text) &&
                      (slash = strrchr(stated->text, '/')) != NULL;) {
        *slash = '\0';
    }
    return (int)strlen(stated->text);
}

static bool respell(const respelling *r, gft_json_value value) {
    const char *text = gft_json->text(value);
    if (!text) {
        return true;
    }
    gft_path stated;
    const char *rest = text + stated_length(r->edit, text, &stated);
    const bool is_new = *rest && outline_find(r->entries, 0, text);
    const entry_id *target = is_new ? NULL : scene_edit_target(r->edit, stated.text, r->is_in_copy);
    const uint32_t number = target ? outline_number(r->entries, *target) : 0;
    if (!target || (number && outline_find(r->entries, 0, stated.text) == number)) {
        return true;
    }
    if (!number && r->must_lead_within) {
        return gft_fail(r->edit->error, "its \"%s\" names \"%s\", which is not a part of it",
                        gft_json->key(value) ? gft_json->key(value) : "list", text);
    }
    gft_path spelt;
    if (!number) {
        gft_json_edit->assign(r->draft, value, "null");
        return true;
    }
    if (text[0] == '#') {
        (void)snprintf(spelt.text, sizeof spelt.text, "#%u", number);
    } else {
        outline_spell(r->entries, number, &spelt);
    }
    const size_t length = strlen(spelt.text);
    (void)snprintf(spelt.text + length, sizeof spelt.text - length, "%s", rest);
    assign_text(r->draft, value, spelt.text);
    return true;
}

static bool respell_value(const respelling *r, gft_json_value value, const gft_type *type) {
    if (type->name == gft_type_of(gft_entity)->name) {
        return respell(r, value);
    }
    bool done = true;
    const bool is_struct =
        type->kind == GFT_KIND_STRUCT && gft_json->kind(value) == GFT_JSON_OBJECT;
    for (gft_json_value member = is_struct ? gft_json->first(value) : NULL; done && member;
         member = gft_json->next(member)) {
        const gft_field *field = gft_field_for_key(type, gft_json->key(member));
        if (field && field->type && field->form == GFT_FORM_PLAIN) {
            done = respell_value(r, member, field->type);
            continue;
        }
        for (gft_json_value item = field && field->type ? gft_json->first(member) : NULL;
             done && item; item = gft_json->next(item)) {
            done = respell_value(r, item, field->type);
        }
    }
    return done;
}

static bool respell_components(respelling *r, gft_json_value object) {
    bool done = true;
    for (gft_json_value member = gft_json->first(object); done && member;
         member = gft_json->next(member)) {
        const char *key = gft_json->key(member);
        const gft_type **type = gft_map_get(&r->types, gft_hash_text(key));
        if (!type && (type = gft_map_put(&r->types, gft_hash_text(key))) != NULL) {
            *type = gft_is_reserved_key(key) ? NULL : gft_types->find(key, NULL);
        }
        done =
            type ? !*type || respell_value(r, member, *type) : edit_out_of_memory(r->edit->error);
    }
    return done;
}

static void respell_parent(const respelling *r, gft_json_value value, uint32_t parent) {
    gft_path spelt;
    if (value && outline_find(r->entries, 0, gft_json->text(value)) != parent) {
        outline_spell(r->entries, parent, &spelt);
        assign_text(r->draft, value, spelt.text);
    }
}

bool scene_respell(scene_edit *edit, gft_json_draft *draft, const outline *entries,
                   bool must_lead_within) {
    respelling r = {edit, draft, entries, .must_lead_within = must_lead_within};
    bool done = true;
    for (uint32_t number = 1; done && number <= entries->entries.count; number++) {
        const outline_entry *entry = outline_at(entries, number);
        if (entry->id.inner) {
            continue;
        }
        const object_facts *facts = gft_map_get(&edit->facts, key_of_object(entry->id.object));
        r.is_in_copy = facts && facts->is_copy;
        respell_parent(&r, gft_json->member(entry->id.object, "parent"), entry->parent);
        done = respell_components(&r, entry->id.object);
        for (gft_json_value override =
                 gft_json->first(gft_json->member(entry->id.object, "overrides"));
             done && override; override = gft_json->next(override)) {
            done = respell_components(&r, override);
        }
    }
    gft_map_free(&r.types);
    return done;
}

bool scene_edit_settle(scene_edit *edit) {
    edit->has_settled = true;
    return scene_edit_list(edit, edit->draft, edit->top, &edit->after) &&
           scene_respell(edit, edit->draft, &edit->after, false);
}

// A path in a file is first looked for beside that file, where another may have the same name.
bool edit_spell_resource(gft_name file, gft_handle resource, gft_path *text, gft_error *error) {
    const gft_resource_info info = gft_resource->info(resource);
    if (info.state == GFT_RESOURCE_MISSING || gft_path_root(info.path) || strchr(info.path, ':')) {
        return gft_fail(error, "a file cannot name \"%s\", which is in no content folder",
                        info.path);
    }
    gft_path beside;
    size_t length = 0;
    if (info.file && gft_path_beside(&beside, file.text, info.path) &&
        strcmp(beside.text, info.file) != 0 &&
        gft_platform->entry_kind(beside.text) == GFT_ENTRY_FILE) {
        for (const char *slash = file_title(file);
             length + 4 < sizeof text->text && (slash = strchr(slash + 1, '/')) != NULL;
             length += 3) {
            memcpy(text->text + length, "../", 4);
        }
    }
    (void)snprintf(text->text + length, sizeof text->text - length, "%s", info.path);
    return true;
}

// Its number in the file that is being edited, or 0.
static uint32_t number_in_file(const scene_edit *edit, gft_entity entity) {
    gft_scene_origin origin;
    const bool is_of_load =
        !gft_is_null(edit->at.origin.file) && gft_scene_files->origin(entity, &origin) &&
        gft_same(gft_scene_files->entity(&edit->at.origin, origin.number), entity);
    const uint32_t index = is_of_load ? origin.number - edit->at.shift - 1 : UINT32_MAX;
    return index < edit->ids.count ? outline_number(current_outline(edit), edit->ids.items[index])
                                   : 0;
}

// The path of an entity that a module has made below one of the file's, such as a map's object.
static bool spell_made(const scene_edit *edit, gft_entity entity, gft_path *text) {
    const gft_entity parent = gft_scene->parent(entity);
    const char *name = gft_scene->name(entity);
    const uint32_t number = number_in_file(edit, parent);
    if (gft_is_null(parent) || !*name ||
        !(number ? gft_scene_files->is_made_child(entity) &&
                       outline_path(current_outline(edit), 0, number, text)
                 : spell_made(edit, parent, text))) {
        return false;
    }
    const size_t length = strlen(text->text), room = sizeof text->text - length;
    return (size_t)snprintf(text->text + length, room, "/%s", name) < room;
}

bool scene_spell(const gft_type *type, gft_handle handle, gft_path *text, void *context,
                 gft_error *error) {
    scene_edit *edit = context;
    if (type->family == gft_type_of(gft_model)->family) {
        return edit_spell_resource(edit->path, handle, text, error);
    }
    if (type->name != gft_type_of(gft_entity)->name) {
        return gft_fail(error, "a file cannot name a %s", type->name);
    }
    const gft_entity entity = gft_handle_as(gft_entity, handle);
    const uint32_t number = number_in_file(edit, entity);
    if (!number && !spell_made(edit, entity, text)) {
        return gft_fail(error, "%s is not in this file, which therefore cannot name it",
                        gft_entity_title(entity).text);
    }
    edit->names_entities = true;
    if (number) {
        outline_spell(current_outline(edit), number, text);
    }
    return true;
}
