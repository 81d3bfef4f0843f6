// The steps of undo: it gathers what commands change, and takes that back or makes it again.
#include "editing.h"

// Beyond either, the oldest steps go.
enum { MAX_STEPS = 4096, MAX_TEXT_BYTES = 256 << 20 };

static void free_change(inspect_world_change *change) {
    value_free(&change->values[0]);
    value_free(&change->values[1]);
}

static void free_live_edit(inspect_live_edit *edit) {
    value_free(&edit->was);
    value_free(&edit->wanted);
}

void step_free(inspect_step *step) {
    for (uint32_t i = 0; i < step->changes.count; i++) {
        free_change(&step->changes.items[i]);
    }
    for (uint32_t i = 0; i < step->live_edits.count; i++) {
        free_live_edit(&step->live_edits.items[i]);
    }
    gft_array_free(&step->changes);
    gft_array_free(&step->live_edits);
    gft_array_free(&step->files);
    gft_array_free(&step->lost.list);
    *step = (inspect_step){0};
}

bool step_note_change(inspect_world_change change, gft_error *error) {
    inspect_step *step = &edits->open;
    inspect_step_place *at =
        gft_map_put(&edits->open_places,
                    step_key(change.entity, change.values[0].type) + gft_name_key(change.module));
    value_retain(change.values[0]);
    if (at && at->change) { // in a drag, the game may have changed other fields since the last time
        inspect_value *values = step->changes.items[at->change - 1].values;
        const bool joined = value_update(&values[1], error) &&
                            value_patch(&values[1], change.values[0], change.values[1], error);
        free_change(&change);
        return joined;
    }
    if (!at || !gft_array_push(&step->changes, change)) {
        free_change(&change);
        return edit_out_of_memory(error);
    }
    at->change = step->changes.count;
    return true;
}

bool step_note_values(inspect_world_change change, const gft_type *type, const void *before,
                      const void *after, gft_error *error) {
    if (!value_copy(&change.values[0], type, before, error) ||
        !value_copy(&change.values[1], type, after, error)) {
        value_free(&change.values[0]);
        return false;
    }
    return step_note_change(change, error);
}

// False, with nothing changed, if memory ran out.
static bool exchange(inspect_live_edit *edit) {
    const uint64_t key = step_key(edit->entity, edit->was.type);
    inspect_live_edit *present = gft_map_get(&edits->live_edits, key);
    present = present ? present : gft_map_put(&edits->live_edits, key); // which may move the others
    if (!present) {
        return false;
    }
    const inspect_live_edit former =
        present->serial ? *present : (inspect_live_edit){edit->entity, .was.type = edit->was.type};
    *present = *edit;
    if (!edit->serial) {
        free_live_edit(edit);
        gft_map_remove(&edits->live_edits, key);
    }
    *edit = former;
    edits->version++;
    return true;
}

bool step_put_live_edit(inspect_live_edit edit, gft_error *error) {
    inspect_step *step = &edits->open;
    inspect_step_place *at = gft_map_put(&edits->open_places, step_key(edit.entity, edit.was.type));
    const bool put = at &&
                     gft_array_reserve(&step->live_edits, (size_t)step->live_edits.count + 1) &&
                     exchange(&edit);
    if (put && !at->live_edit) {
        step->live_edits.items[step->live_edits.count] = edit;
        at->live_edit = ++step->live_edits.count;
    } else {
        free_live_edit(&edit);
    }
    return put || edit_out_of_memory(error);
}

bool step_note_file(inspect_file_change change, gft_error *error) {
    inspect_step *step = &edits->open;
    if (change.drafts[0] == change.drafts[1] && change.disks[0] == change.disks[1]) {
        return true;
    }
    for (uint32_t i = 0; i < step->files.count; i++) {
        inspect_file_change *earlier = &step->files.items[i];
        if (earlier->path.text == change.path.text && earlier->drafts[1] == change.drafts[0] &&
            earlier->disks[1] == change.disks[0]) {
            earlier->drafts[1] = change.drafts[1];
            earlier->disks[1] = change.disks[1];
            return true;
        }
    }
    return gft_array_push(&step->files, change) || edit_out_of_memory(error);
}

// The live edits of the entities that have gone come back with them.
static bool take_lost_live_edits(const inspect_entries *lost, gft_error *error) {
    GFT_MAP(bool) is_lost = {0};
    bool taken = true;
    for (uint32_t i = 0; taken && edits->live_edits.count && i < lost->list.count; i++) {
        taken = gft_map_put(&is_lost, gft_handle_key(lost->list.items[i].entity)) ||
                edit_out_of_memory(error);
    }
    for (uint32_t slot = 0; taken && is_lost.count && slot < edits->live_edits.capacity;) {
        const inspect_live_edit *live = &edits->live_edits.items[slot];
        if (gft_map_used(&edits->live_edits, slot) &&
            gft_map_get(&is_lost, gft_handle_key(live->entity))) {
            taken = step_put_live_edit(
                (inspect_live_edit){live->entity, .was.type = live->was.type}, error);
        } else {
            slot++;
        }
    }
    gft_map_free(&is_lost);
    return taken;
}

bool step_put_draft(inspect_file *file, uint64_t draft, gft_error *error) {
    const inspect_file_change change = {file->path, {file->draft, draft}, {file->base, file->base}};
    inspect_entries *lost = &edits->open.lost;
    const uint32_t earlier = lost->list.count;
    const bool put = identities_list(lost, false, error) && file_put_draft(file, draft, error) &&
                     step_note_file(change, error);
    identities_keep_lost(lost, earlier);
    return put && take_lost_live_edits(lost, error);
}

bool step_write(inspect_file *file, uint64_t text, gft_error *error) {
    const inspect_file_change change = {file->path, {file->draft, file->draft}, {file->base, text}};
    return file_write(file, text, error) && step_note_file(change, error);
}

bool guard_add(guard *values, gft_entity entity, const gft_type *type, gft_error *error) {
    inspect_world_change kept = {.entity = entity};
    if (!gft_ecs->alive(entity)) {
        return true;
    }
    if (!value_copy(&kept.values[0], type, NULL, error) ||
        !value_copy(&kept.values[0], kept.values[0].type,
                    gft_ecs->read(entity, kept.values[0].type), error)) {
        return false;
    }
    if (!gft_array_push(values, kept)) {
        free_change(&kept);
        return edit_out_of_memory(error);
    }
    return true;
}

void guard_end(guard *values) {
    for (uint32_t i = 0; i < values->count; i++) {
        inspect_world_change *kept = &values->items[i];
        const gft_type *type = kept->values[0].type;
        gft_error error;
        if (gft_ecs->alive(kept->entity) &&
            !(value_copy(&kept->values[1], type, gft_ecs->read(kept->entity, type), &error) &&
              value_apply(kept->entity, (gft_name){0}, kept->values[1], kept->values[0], &error))) {
            gft_log_error("%s", error.message);
        }
        free_change(kept);
    }
    gft_array_free(values);
}

// With `is_trial`, it only finds out whether the file's later changes leave room for this one.
static bool apply_to_file(const inspect_file_change *change, bool forward, bool is_trial,
                          gft_error *error) {
    inspect_file *file = file_open(change->path.text, error);
    const uint64_t drafts[] = {change->drafts[!forward], change->drafts[forward]},
                   disks[] = {change->disks[!forward], change->disks[forward]};
    uint64_t draft, disk;
    if (!file || !text_rebase(file->path, drafts, file->draft, &draft, error) ||
        !text_rebase(file->path, disks, file->base, &disk, error)) {
        return false;
    }
    if (file->conflict.text && disk != file->base) {
        return gft_fail(error, "%s", file->conflict.text);
    }
    if (is_trial) {
        return true;
    }
    const bool is_made = !file->base; // a draft cannot stand in for a file that is not there
    return (!is_made || file_write(file, disk, error)) && file_put_draft(file, draft, error) &&
           (disk == file->base || file_write(file, disk, error)) &&
           file_open(change->path.text, error);
}

static bool apply_to_files(const inspect_step *step, bool forward, bool is_trial,
                           gft_error *error) {
    bool applied = true;
    for (uint32_t i = 0; applied && i < step->files.count; i++) {
        applied = apply_to_file(&step->files.items[forward ? i : step->files.count - 1 - i],
                                forward, is_trial, error);
    }
    return applied;
}

// What has gone since is passed over.
static bool apply_to_world(inspect_world_change *change, bool forward, gft_error *error) {
    gft_module_info module;
    const bool is_there = change->module.text
                              ? inspect_module_named(change->module.text, &module, NULL)
                              : gft_ecs && gft_ecs->alive(change->entity);
    return !is_there ||
           (value_update(&change->values[0], error) && value_update(&change->values[1], error) &&
            value_apply(change->entity, change->module, change->values[!forward],
                        change->values[forward], error));
}

bool step_apply(inspect_step *step, bool forward, gft_error *error) {
    guard values = {0};
    inspect_entries lost = {0};
    bool applied = (step->files.count < 2 || apply_to_files(step, forward, true, error)) &&
                   (!step->files.count || identities_list(&lost, false, error));
    for (uint32_t i = 0; applied && step->files.count && i < step->live_edits.count; i++) {
        applied = guard_add(&values, step->live_edits.items[i].entity,
                            step->live_edits.items[i].was.type, error);
    }
    applied = applied && apply_to_files(step, forward, false, error);
    guard_end(&values);
    for (uint32_t i = 0; applied && i < step->live_edits.count; i++) {
        applied = exchange(&step->live_edits.items[i]) || edit_out_of_memory(error);
    }
    if (applied) {
        const inspect_entries found = step->lost;
        identities_keep_lost(&lost, 0);
        identities_follow(&found, false);
        step->lost = lost;
        lost = found;
    }
    for (uint32_t i = 0; applied && i < step->changes.count; i++) {
        applied = apply_to_world(&step->changes.items[forward ? i : step->changes.count - 1 - i],
                                 forward, error);
    }
    gft_array_free(&lost.list);
    edits->version++;
    return applied;
}

void steps_leave_new_files(void) {
    for (uint32_t i = 0; i < edits->done; i++) {
        inspect_step *step = &edits->steps.items[i];
        for (uint32_t f = step->files.count; f-- > 0;) {
            if (!step->files.items[f].disks[0]) {
                gft_array_remove(&step->files, f);
            }
        }
    }
}

// Returns how many bytes that adds.
static size_t mark_texts(const uint64_t *texts, size_t count) {
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        inspect_text *text = gft_map_get(&edits->texts, texts[i]);
        size += text && !text->is_used ? text->bytes.count : 0;
        if (text) {
            text->is_used = true;
        }
    }
    return size;
}

// Marks the texts of the files and of the newest steps, and returns how many steps do not fit.
static uint32_t mark_used_texts(void) {
    size_t size = 0;
    for (uint32_t i = 0; i < edits->files.count; i++) {
        const inspect_file *file = &edits->files.items[i];
        mark_texts((const uint64_t[]){file->base, file->draft}, 2);
    }
    uint32_t first = edits->steps.count;
    for (; first && size <= MAX_TEXT_BYTES && edits->steps.count - first < MAX_STEPS; first--) {
        const inspect_step *step = &edits->steps.items[first - 1];
        for (uint32_t i = 0; i < step->files.count; i++) {
            size += mark_texts(step->files.items[i].drafts, 2) +
                    mark_texts(step->files.items[i].disks, 2);
        }
    }
    return first;
}

static void trim(void) {
    for (uint32_t excess = mark_used_texts(); excess && edits->done; excess--, edits->done--) {
        step_free(&edits->steps.items[0]);
        gft_array_remove(&edits->steps, 0);
    }
    for (uint32_t slot = 0; slot < edits->texts.capacity; slot++) {
        while (gft_map_used(&edits->texts, slot) && !edits->texts.items[slot].is_used) {
            gft_array_free(&edits->texts.items[slot].bytes);
            gft_map_remove(&edits->texts, edits->texts.keys[slot]); // which may move another here
        }
    }
    for (uint32_t slot = 0; slot < edits->texts.capacity; slot++) {
        if (gft_map_used(&edits->texts, slot)) {
            edits->texts.items[slot].is_used = false;
        }
    }
}

void step_close(gft_name command) {
    gft_map_free(&edits->open_places);
    edits->open.command = command;
    while (command.text && edits->steps.count > edits->done) {
        step_free(&edits->steps.items[--edits->steps.count]);
    }
    if (command.text && gft_array_push(&edits->steps, edits->open)) {
        edits->open = (inspect_step){0};
        edits->done++;
    }
    step_free(&edits->open);
    edits->version++;
    trim();
}
