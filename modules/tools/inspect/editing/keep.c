// The commands that keep edits in their files or revert them, and the list of those that are not
// kept.
#include "editing.h"

GFT_STRUCT(inspect_keep,
    (text(1024), entity),   // with none, all is kept
    (text(128), component), // optional: only this one of the entity's
    (text(1024), file),     // in place of an entity: only this file's draft
    (bool, prefab),         // the entity's edits go to its prefab
    (bool, undoable, true));

GFT_STRUCT(inspect_revert, (text(1024), entity), (text(128), component), (text(1024), file));
GFT_STRUCT(inspect_overrides, (text(1024), entity), (text(128), component));

static bool has_draft(const inspect_file *file) {
    return file->draft != file->base;
}

static bool is_edit(inspect_live_edit *live) {
    return !value_update(&live->was, NULL) || !value_update(&live->wanted, NULL) ||
           !values_are_equal(live->was, live->wanted);
}

bool inspect_unkept_at(uint32_t index, gft_unkept *unkept) {
    for (uint32_t i = 0; i < edits->files.count; i++) {
        const inspect_file *file = &edits->files.items[i];
        if (has_draft(file) && index-- == 0) {
            *unkept = (gft_unkept){file_title(file->path), .conflict = file->conflict.text};
            return true;
        }
    }
    if (edits->listed_version != edits->version) {
        edits->listed_version = edits->version;
        edits->listed.count = 0;
        for (uint32_t slot = 0; slot < edits->live_edits.capacity; slot++) {
            if (gft_map_used(&edits->live_edits, slot) && is_edit(&edits->live_edits.items[slot])) {
                (void)gft_array_push(&edits->listed, edits->live_edits.keys[slot]);
            }
        }
    }
    const inspect_live_edit *live =
        index < edits->listed.count ? gft_map_get(&edits->live_edits, edits->listed.items[index])
                                    : NULL;
    if (live) {
        *unkept =
            (gft_unkept){gft_names->intern(gft_resource->info(gft_handle_of(live->file)).path).text,
                         live->entity, .component = live->was.type};
    }
    return live != NULL;
}

static uint32_t count_drafts(void) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < edits->files.count; i++) {
        count += has_draft(&edits->files.items[i]);
    }
    return count;
}

void keep_clear_marks(void) {
    const uint32_t drafts = count_drafts();
    if (drafts < edits->drafts || (!drafts && edits->touched.count)) {
        identities_clear_touched(!drafts);
    }
    edits->drafts = drafts;
}

gft_edit_status inspect_edits(void) {
    const uint32_t drafts = count_drafts();
    gft_unkept unused;
    inspect_unkept_at(drafts, &unused); // which lists the live edits
    const inspect_step *steps = edits->steps.items;
    return (gft_edit_status){
        .undo = edits->done ? steps[edits->done - 1].command.text : NULL,
        .redo = edits->done < edits->steps.count ? steps[edits->done].command.text : NULL,
        .unkept = drafts + edits->listed.count,
        .is_editing = gft_frame->time()->editing && !edits->is_entering && !edits->is_leaving,
        .error = edits->error.text,
        .can_resume = !gft_is_null(edits->left),
        .version = edits->version};
}

bool inspect_is_unkept(gft_entity entity) {
    bool is_unkept = gft_map_get(&edits->touched, gft_handle_key(entity)) && count_drafts();
    const gft_type *type;
    for (uint32_t i = 0;
         !is_unkept && edits->live_edits.count && (type = inspect_component(entity, i)) != NULL;
         i++) {
        inspect_live_edit *live = gft_map_get(&edits->live_edits, step_key(entity, type));
        is_unkept = live && is_edit(live);
    }
    return is_unkept;
}

// An entity that the game has destroyed may still have an edit, and is then known by its id.
static bool find_subject(const char *entity, const char *component, staging *what,
                         gft_error *error) {
    bool found = !entity[0] || inspect_entity_named(entity, &what->entity, error);
    for (uint32_t slot = 0; !found && slot < edits->live_edits.capacity; slot++) {
        what->entity = edits->live_edits.items[slot].entity;
        char id[24];
        (void)snprintf(id, sizeof id, "%u:%u", what->entity.index, what->entity.generation);
        found = gft_map_used(&edits->live_edits, slot) && strcmp(id, entity) == 0;
    }
    if (found && component[0]) {
        what->component = inspect_type_named(what->entity, component, error);
    }
    return found && (!component[0] || what->component);
}

// The level of that name among those that have live edits, or null.
static gft_scene_file edited_level_named(const char *title) {
    for (uint32_t slot = 0; slot < edits->live_edits.capacity; slot++) {
        const gft_scene_file file = edits->live_edits.items[slot].file;
        if (gft_map_used(&edits->live_edits, slot) &&
            strcmp(gft_resource->info(gft_handle_of(file)).path, title) == 0) {
            return file;
        }
    }
    return (gft_scene_file){0};
}

// A draft that has been merged with an edit from elsewhere may no longer load.
static bool can_write(inspect_file *file, gft_error *error) {
    gft_error cause;
    return file_write(file, file->base, error) &&
           (file_has_loaded(file->path, &cause) ||
            gft_fail(error, "with these edits the file would not load: %s", cause.message));
}

static inspect_file *draft_named(const char *title, gft_error *error) {
    for (uint32_t i = 0; i < edits->files.count; i++) {
        if (strcmp(file_title(edits->files.items[i].path), title) == 0) {
            return file_open(edits->files.items[i].path.text, error);
        }
    }
    gft_fail(error, "\"%s\" has not been edited", title);
    return NULL;
}

// A conflict in any of them leaves all as they are.
static bool write_drafts(gft_error *error) {
    bool written = true;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; written && i < edits->files.count; i++) {
            inspect_file *file = &edits->files.items[i];
            written = !has_draft(file) ||
                      (pass ? step_write(file, file->draft, error)
                            : file_open(file->path.text, error) && can_write(file, error));
        }
    }
    return written;
}

// Writes only what the open step has put into the drafts, where that can stand without the rest of
// them.
static bool write_staged(const staging *what, gft_error *error) {
    const uint32_t count = edits->open.files.count;
    bool written = true;
    for (uint32_t i = 0; written && i < count; i++) {
        const inspect_file_change change = edits->open.files.items[i];
        inspect_file *file = file_open(change.path.text, error);
        uint64_t text;
        written = file != NULL;
        if (written && (what->names_entities ||
                        !text_rebase(file->path, change.drafts, file->base, &text, NULL))) {
            text = file->draft;
        }
        written = written && can_write(file, error) && step_write(file, text, error);
    }
    return written;
}

static bool keep_entity(staging *what, gft_error *error) {
    place at;
    if (!stage_locate(what->entity, &at, error) || !stage_live_edits(what, error)) {
        return false;
    }
    const bool had_live_edits = edits->open.live_edits.count;
    if (what->to_prefab && !had_live_edits && !at.origin.is_instance &&
        !stage_overrides(what->entity, what->component, false, error)) {
        return false;
    }
    if (had_live_edits || edits->open.files.count) {
        return write_staged(what, error);
    }
    const char *path = gft_resource->info(gft_handle_of(at.file)).file;
    inspect_file *file = path && inspect_is_unkept(what->entity) ? file_open(path, error) : NULL;
    return !file || (can_write(file, error) && step_write(file, file->draft, error));
}

static bool keep(const inspect_keep *asked, gft_error *error) {
    staging what = {.to_prefab = asked->prefab};
    if (!find_subject(asked->entity, asked->component, &what, error)) {
        return false;
    }
    if (asked->entity[0]) {
        return keep_entity(&what, error);
    }
    if (asked->prefab || asked->component[0]) {
        return gft_fail(error, "\"prefab\" and \"component\" need an \"entity\"");
    }
    if (!asked->file[0]) {
        return stage_live_edits(&what, error) && write_drafts(error);
    }
    what.file = edited_level_named(asked->file);
    inspect_file *file = gft_is_null(what.file) || stage_live_edits(&what, error)
                             ? draft_named(asked->file, error)
                             : NULL;
    return file && can_write(file, error) && step_write(file, file->draft, error);
}

// What could not all be kept is as it was before.
GFT_COMMAND(keep, inspect_keep, asked,
            "Writes the edits of an entity or a file, or all, to the files") {
    edits->joined_until = 0;
    if (!edit_begin(&call->error)) {
        return false;
    }
    const bool kept = keep(asked, &call->error);
    inspect_step *step = &edits->open;
    gft_json->begin_array(call->reply, "files");
    for (uint32_t i = 0; i < step->files.count; i++) {
        if (step->files.items[i].disks[0] != step->files.items[i].disks[1]) {
            gft_json->write_text(call->reply, NULL, step->files.items[i].path.text);
        }
    }
    gft_json->end(call->reply);
    if (kept && !asked->undoable) {
        steps_leave_new_files();
    }
    if (kept ? !asked->undoable && !step->live_edits.count : step_apply(step, false, NULL)) {
        step_close((gft_name){0});
        return kept;
    }
    return edit_end("keep", kept, &call->error);
}

// Only the fields that the edit changed go back to what the file says.
static bool revert_live_edit(inspect_live_edit *live, gft_error *error) {
    const gft_entity entity = live->entity;
    inspect_world_change change = {.entity = entity};
    inspect_value stated = {0}, kept = {0};
    place at;
    bool reverted = value_update(&live->was, error) && value_update(&live->wanted, error);
    const gft_type *type = live->was.type;
    if (reverted && gft_ecs->alive(entity) && place_of(entity, &at)) {
        const void *present = gft_ecs->read(entity, type);
        reverted = place_read(&at, type, &stated, error) && place_read(&at, type, &kept, error) &&
                   value_patch(&kept, live->was, live->wanted, error) &&
                   value_copy(&change.values[0], type, present, error) &&
                   value_copy(&change.values[1], type, present, error) &&
                   value_patch(&change.values[1], kept, stated, error) &&
                   value_apply(entity, (gft_name){0}, change.values[0], change.values[1], error);
        if (reverted) {
            reverted = step_note_change(change, error);
        } else {
            value_free(&change.values[0]);
            value_free(&change.values[1]);
        }
    }
    value_free(&stated);
    value_free(&kept);
    return reverted && step_put_live_edit((inspect_live_edit){entity, .was.type = type}, error);
}

static bool revert_draft(inspect_file *file, gft_error *error) {
    const uint64_t former = file->draft;
    return !has_draft(file) ||
           (file_discard_draft(file, error) &&
            step_note_file(
                (inspect_file_change){file->path, {former, file->draft}, {file->base, file->base}},
                error));
}

static bool revert_live_edits(const staging *what, gft_error *error) {
    bool reverted = true;
    for (uint32_t slot = 0; reverted && slot < edits->live_edits.capacity;) {
        inspect_live_edit *live = &edits->live_edits.items[slot];
        if (gft_map_used(&edits->live_edits, slot) &&
            stage_is_chosen(what, live, edits->live_edits.keys[slot])) {
            reverted = revert_live_edit(live, error); // which may move another here
        } else {
            slot++;
        }
    }
    return reverted;
}

// Its live edits go first, and with none its values in the draft.
static bool revert_entity(const staging *what, gft_error *error) {
    bool reverted = revert_live_edits(what, error);
    const bool had_live_edits = edits->open.live_edits.count;
    const inspect_touched *touched;
    for (uint32_t i = 0;
         reverted && !had_live_edits &&
         (touched = gft_map_get(&edits->touched, gft_handle_key(what->entity))) != NULL &&
         i < touched->kept.count;
         i++) {
        const gft_type *type = touched->kept.items[i].type;
        reverted = (what->component && what->component->name != type->name) ||
                   stage_kept_value(what->entity, type, error);
    }
    return reverted &&
           (edits->open.live_edits.count ||
            gft_fail(error,
                     "it has no edited values; undo a change of structure, or revert its file"));
}

static bool revert(const inspect_revert *asked, gft_error *error) {
    staging what = {.file = edited_level_named(asked->file)};
    if (asked->entity[0]) {
        return find_subject(asked->entity, asked->component, &what, error) &&
               revert_entity(&what, error);
    }
    if (asked->component[0]) {
        return gft_fail(error, "\"component\" needs an \"entity\"");
    }
    if (asked->file[0]) {
        inspect_file *file = gft_is_null(what.file) || (stage_open_file(what.file, error) &&
                                                        revert_live_edits(&what, error))
                                 ? draft_named(asked->file, error)
                                 : NULL;
        return file && revert_draft(file, error);
    }
    bool reverted = revert_live_edits(&what, error);
    for (uint32_t i = 0; reverted && i < edits->files.count; i++) {
        reverted = revert_draft(&edits->files.items[i], error);
    }
    return reverted;
}

GFT_COMMAND(revert, inspect_revert, asked,
            "Drops the unkept edits of an entity or a file, or all") {
    return edit_begin(&call->error) &&
           edit_end("revert", revert(asked, &call->error), &call->error);
}

static bool move_overrides(const inspect_overrides *asked, bool discards, gft_error *error) {
    staging what = {0};
    return (asked->entity[0] || gft_fail(error, "give an \"entity\"")) &&
           find_subject(asked->entity, asked->component, &what, error) &&
           stage_live_edits(&what, error) &&
           stage_overrides(what.entity, what.component, discards, error);
}

GFT_COMMAND(apply_overrides, inspect_overrides, asked,
            "Moves an entity's overrides into its prefab's draft") {
    return edit_begin(&call->error) &&
           edit_end("apply_overrides", move_overrides(asked, false, &call->error), &call->error);
}

GFT_COMMAND(drop_overrides, inspect_overrides, asked, "Has an entity be as its prefab says") {
    return edit_begin(&call->error) &&
           edit_end("drop_overrides", move_overrides(asked, true, &call->error), &call->error);
}

GFT_REPORT(unkept, gft_no_arguments, none,
           "What has not been kept, and what undo and redo would do") {
    const gft_edit_status status = inspect_edits();
    inspect_write_bool(call->reply, "editing", gft_frame->time()->editing);
    gft_json->write_text(call->reply, "undo", status.undo);
    gft_json->write_text(call->reply, "redo", status.redo);
    gft_json->begin_array(call->reply, "edits");
    gft_unkept unkept;
    for (uint32_t i = 0; inspect_unkept_at(i, &unkept); i++) {
        gft_json->begin_object(call->reply, NULL);
        gft_json->write_text(call->reply, "file", unkept.file);
        if (unkept.component) {
            inspect_write_id(call->reply, "entity", unkept.entity);
            gft_json->write_text(call->reply, "name", gft_scene->name(unkept.entity));
            gft_json->write_text(call->reply, "component", gft_type_title(unkept.component));
        } else if (unkept.conflict) {
            gft_json->write_text(call->reply, "conflict", unkept.conflict);
        }
        gft_json->end(call->reply);
    }
    gft_json->end(call->reply);
    return true;
}

void keep_attach(void) {
    inspect_add_file_command(&keep_command);
    inspect_add_file_command(&revert_command);
    inspect_add_file_command(&apply_overrides_command);
    inspect_add_file_command(&drop_overrides_command);
    inspect_add_command(&unkept_command);
}
