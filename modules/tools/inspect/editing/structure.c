// The commands that add, delete, duplicate, rename and reparent the entities of a level's draft.
#include "scene_edit.h"

GFT_STRUCT(inspect_add,
    (text(256), name), // it gets a number if a sibling has it
    (text(1024), prefab),
    (text(1024), parent),
    (text(1024), level), // if it has no parent; the first by default
    (gft_json_value, components));

GFT_STRUCT(inspect_entities, (gft_json_value, entities));
GFT_STRUCT(inspect_rename, (text(1024), entity), (text(256), name));
GFT_STRUCT(inspect_reparent,
    (gft_json_value, entities),
    (text(1024), parent),  // with none they go to the top
    (text(1024), before)); // in place of a parent: the sibling that is to follow them

static bool find_level(const inspect_add *asked, place *at, gft_error *error) {
    gft_entity parent;
    if (asked->parent[0]) {
        return inspect_entity_named(asked->parent, &parent, error) &&
               stage_locate(parent, at, error) &&
               (!at->origin.is_instance ||
                gft_fail(error, "the game made the parent, and so it is in no level"));
    }
    *at = (place){0};
    for (uint32_t i = 0; gft_scene_files && gft_scene_files->level_at(i, &at->origin); i++) {
        const gft_resource_info info = gft_resource->info(gft_handle_of(at->origin.file));
        if (!asked->level[0] || strcmp(asked->level, info.path) == 0) {
            at->file = at->origin.file;
            return stage_open_file(at->file, error) && gft_scene_files->level_at(i, &at->origin);
        }
    }
    return asked->level[0]
               ? gft_fail(error, "the level \"%s\" is not loaded", asked->level)
               : gft_fail(error, "no level is loaded; name a scene file as the setting scene.file");
}

static bool add_components(gft_call *call, scene_edit *edit, gft_json_value object,
                           gft_scene_file prefab, gft_json_value components) {
    bool added = !components || gft_json->kind(components) == GFT_JSON_OBJECT ||
                 gft_fail(edit->error, "\"components\" must be an object with a key for each");
    for (gft_json_value member = gft_json->first(components); added && member;
         member = gft_json->next(member)) {
        const gft_type *type =
            inspect_type_named((gft_entity){0}, gft_json->key(member), edit->error);
        const place top = {.file = prefab, .number = 1};
        component_change change = {0};
        added =
            type &&
            (gft_is_null(prefab) ? place_read_inherited : place_read)(&top, type, &change.inherited,
                                                                      edit->error) &&
            value_copy(&change.before, change.inherited.type, change.inherited.data, edit->error);
        change.after.type = change.before.type;
        if (added && gft_json->kind(member) != GFT_JSON_NULL) {
            type = change.after.type;
            change.after.data = inspect_edited_copy(
                call, type, change.before.data ? change.before.data : type->defaults, "", member);
            added = change.after.data != NULL;
        }
        added = added && scene_splice(edit, (entry_id){object, 0}, &change);
        scene_free_change(&change);
    }
    return added;
}

static bool name_prefab(scene_edit *edit, gft_json_value object, gft_scene_file prefab) {
    const gft_resource_info info = gft_resource->info(gft_handle_of(prefab));
    object_facts *facts = gft_map_put(&edit->facts, key_of_object(object));
    gft_path path;
    if (!gft_resource_has_loaded(gft_handle_of(prefab))) {
        return gft_fail(edit->error, "the prefab cannot be used: %s",
                        info.error ? info.error : "its path is refused");
    }
    if (!facts || !edit_spell_resource(edit->path, gft_handle_of(prefab), &path, edit->error)) {
        return !facts && edit_out_of_memory(edit->error);
    }
    facts->prefab = prefab;
    scene_put_text(edit->draft, (gft_json_slot){object, NULL, "prefab"}, path.text);
    return true;
}

static bool add_object(gft_call *call, scene_edit *edit, const inspect_add *asked,
                       gft_scene_file prefab) {
    const uint32_t parent = edit->at.number;
    const entry_id above = parent ? outline_at(&edit->before, parent)->id : (entry_id){0};
    const gft_json_value object = gft_json_edit->insert(
        edit->draft, scene_child_slot(edit, above.inner ? NULL : above.object), "{}");
    gft_scene_entry top = {0};
    name_set taken = {0};
    gft_scene_files->entry(prefab, 1, &top);
    const gft_name name = scene_unused_name(
        edit, parent, asked->name[0] ? asked->name : gft_name_text(top.name), &taken);
    gft_map_free(&taken);
    if (name.text && name.text != top.name.text) {
        scene_put_text(edit->draft, (gft_json_slot){object, NULL, "name"}, name.text);
    }
    if (above.inner) {
        scene_move_object(edit, object, parent, 0);
    }
    if (!(!asked->prefab[0] || name_prefab(edit, object, prefab)) || !scene_edit_settle(edit) ||
        !add_components(call, edit, object, prefab, asked->components)) {
        return false;
    }
    gft_json_edit->tidy(edit->draft, object);
    if (!scene_edit_commit(edit)) {
        return false;
    }
    scene_report_entry(edit, (entry_id){object, 0}, call->reply, "id");
    return true;
}

static bool add(gft_call *call, const inspect_add *asked) {
    place at;
    scene_edit edit = {0};
    if (!find_level(asked, &at, &call->error)) {
        return false;
    }
    const gft_scene_file prefab =
        asked->prefab[0] ? gft_scene_file_load(asked->prefab) : (gft_scene_file){0};
    const bool added =
        scene_edit_open(&edit, &at, &call->error) && add_object(call, &edit, asked, prefab);
    scene_edit_close(&edit);
    gft_resource->release(gft_handle_of(prefab));
    return added;
}

GFT_COMMAND(add, inspect_add, asked, "Adds an entity, or one from a prefab, to a level's draft") {
    return edit_begin(&call->error) && edit_end("add", add(call, asked), &call->error);
}

static bool commit_and_report(selection *chosen, gft_json_writer *reply, bool of_copies) {
    scene_edit *edit = &chosen->edit;
    if (!scene_edit_commit(edit)) {
        return false;
    }
    gft_json->begin_array(reply, "ids");
    for (uint32_t i = 0; i < chosen->tops.count; i++) {
        scene_report_entry(
            edit, (of_copies ? edit->copies.items : edit->ids.items)[chosen->tops.items[i] - 1],
            reply, NULL);
    }
    gft_json->end(reply);
    return true;
}

static bool delete_entities(selection *chosen) {
    scene_edit *edit = &chosen->edit;
    for (uint32_t number = 1; number <= edit->before.entries.count; number++) {
        if (scene_stands_apart(chosen, number)) {
            scene_remove_object(edit, outline_at(&edit->before, number)->id.object);
        }
    }
    return scene_edit_settle(edit) && scene_edit_commit(edit);
}

GFT_COMMAND(delete, inspect_entities, asked,
            "Deletes entities, and all below them, from a level's draft") {
    selection chosen = {0};
    const bool deleted = edit_begin(&call->error) &&
                         edit_end("delete",
                                  scene_open_selection(&chosen, asked->entities, &call->error) &&
                                      delete_entities(&chosen),
                                  &call->error);
    scene_close_selection(&chosen);
    return deleted;
}

static bool duplicate_entities(selection *chosen, gft_json_writer *reply) {
    scene_edit *edit = &chosen->edit;
    name_set taken = {0};
    bool copied = true;
    for (uint32_t number = 1; copied && number <= edit->before.entries.count; number++) {
        if (!scene_stands_apart(chosen, number)) {
            continue;
        }
        const outline_entry *entry = outline_at(&edit->before, number);
        const gft_json_value original = entry->id.object;
        const bool is_nested = entry->parent && !gft_json->member(original, "parent");
        gft_json_slot slot = scene_child_slot(
            edit, is_nested ? outline_at(&edit->before, entry->parent)->id.object : NULL);
        slot.before = gft_json->next(original);
        const gft_json_value copy = gft_json_edit->copy(edit->draft, slot, original);
        copied = scene_note_copy(edit, original, copy);
        if (copied && entry->name.text && chosen->top_of.items[number] == number) {
            scene_put_text(
                edit->draft, (gft_json_slot){copy, gft_json->first(copy), "name"},
                gft_name_text(scene_unused_name(edit, entry->parent, entry->name.text, &taken)));
        }
    }
    gft_map_free(&taken);
    return copied && scene_edit_settle(edit) && commit_and_report(chosen, reply, true);
}

GFT_COMMAND(duplicate, inspect_entities, asked,
            "Copies entities, and all below them, in a level's draft") {
    selection chosen = {0};
    const bool copied = edit_begin(&call->error) &&
                        edit_end("duplicate",
                                 scene_open_selection(&chosen, asked->entities, &call->error) &&
                                     duplicate_entities(&chosen, call->reply),
                                 &call->error);
    scene_close_selection(&chosen);
    return copied;
}

static bool rename_entity(gft_call *call, const inspect_rename *asked) {
    gft_entity entity;
    place at;
    scene_edit edit = {0};
    number_list tops = {0};
    gft_error *error = &call->error;
    bool renamed =
        inspect_entity_named(asked->entity, &entity, error) && stage_locate(entity, &at, error) &&
        scene_edit_open(&edit, &at, error) &&
        scene_find_tops(&edit, &(inspect_entity_list){.items = &entity, .count = 1}, &tops);
    if (renamed) {
        const entry_id id = outline_at(&edit.before, at.number)->id;
        if (asked->name[0]) {
            scene_put_text(edit.draft,
                           (gft_json_slot){id.object, gft_json->first(id.object), "name"},
                           asked->name);
        } else {
            gft_json_edit->remove(edit.draft, gft_json->member(id.object, "name"));
        }
        renamed = scene_edit_settle(&edit) && scene_edit_commit(&edit);
        if (renamed) {
            scene_report_entry(&edit, id, call->reply, "id");
        }
    }
    gft_array_free(&tops);
    scene_edit_close(&edit);
    return renamed;
}

GFT_COMMAND(rename, inspect_rename, asked, "Renames an entity in a level's draft") {
    return edit_begin(&call->error) && edit_end("rename", rename_entity(call, asked), &call->error);
}

static bool find_destination(scene_edit *edit, const inspect_reparent *asked, uint32_t *parent,
                             uint32_t *before) {
    const char *named = asked->before[0] ? asked->before : asked->parent;
    gft_entity entity;
    if (!named[0]) {
        return true;
    }
    if (!inspect_entity_named(named, &entity, edit->error) ||
        !scene_find_number(edit, entity, parent)) {
        return false;
    }
    if (asked->before[0]) {
        *before = outline_at(&edit->before, *parent)->id.inner ? 0 : *parent;
        *parent = outline_at(&edit->before, *parent)->parent;
    }
    return true;
}

static bool reparent_entities(selection *chosen, const inspect_reparent *asked,
                              gft_json_writer *reply) {
    scene_edit *edit = &chosen->edit;
    uint32_t parent = 0, before = 0;
    if (!find_destination(edit, asked, &parent, &before)) {
        return false;
    }
    if (chosen->top_of.items[parent] || chosen->top_of.items[before]) {
        return gft_fail(edit->error, "an entity cannot be put %s itself",
                        chosen->top_of.items[parent] ? "below" : "before");
    }
    for (uint32_t i = 0; i < chosen->tops.count; i++) {
        scene_move_object(edit, outline_at(&edit->before, chosen->tops.items[i])->id.object, parent,
                          before);
    }
    const gft_affine matrix = scene_stated_matrix(edit, parent);
    bool moved = scene_edit_settle(edit);
    for (uint32_t i = 0; moved && i < chosen->tops.count; i++) {
        const uint32_t number = chosen->tops.items[i];
        moved = outline_at(&edit->before, number)->parent == parent ||
                scene_keep_pose(edit, number, &matrix);
    }
    return moved && commit_and_report(chosen, reply, false);
}

GFT_COMMAND(reparent, inspect_reparent, asked,
            "Gives entities another parent in a level's draft, where they stay in place") {
    selection chosen = {0};
    const bool moved = edit_begin(&call->error) &&
                       edit_end("reparent",
                                scene_open_selection(&chosen, asked->entities, &call->error) &&
                                    reparent_entities(&chosen, asked, call->reply),
                                &call->error);
    scene_close_selection(&chosen);
    return moved;
}

void structure_attach(void) {
    const gft_command *const commands[] = {&add_command, &delete_command, &duplicate_command,
                                           &rename_command, &reparent_command};
    for (size_t i = 0; i < GFT_COUNT(commands); i++) {
        inspect_add_file_command(commands[i]);
    }
}
