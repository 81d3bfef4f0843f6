// Makes a step of undo of each command that edits, and of each drag.
#include "editing.h"

void inspect_join_edits(void) {
    edits->joined_until = gft_frame->time()->frames_run + 1;
}

// What a tool asked for in `update` may be run as the next frame begins.
static bool is_joining(void) {
    const gft_time *time = gft_frame->time();
    return edits->joined_until > time->frames_run ||
           (edits->joined_until == time->frames_run && edits->joined_until &&
            time->phase == GFT_PHASE_RELOAD);
}

static bool has_changes(inspect_step *step) {
    bool has = false;
    for (uint32_t i = 0; i < step->changes.count; i++) {
        inspect_value *values = step->changes.items[i].values;
        has |= !value_update(&values[0], NULL) || !value_update(&values[1], NULL) ||
               !values_are_equal(values[0], values[1]);
    }
    for (uint32_t i = 0; i < step->files.count; i++) {
        const inspect_file_change *change = &step->files.items[i];
        has |= change->drafts[0] != change->drafts[1] || change->disks[0] != change->disks[1];
    }
    return has;
}

// While a level is edited, what is set goes into its draft at once. The step then needs only the
// file's text, and so outlasts the entities' ids.
static bool stage_open_step(gft_error *error) {
    inspect_step *step = &edits->open;
    if (!stage_live_edits(&(staging){.only_open_step = true}, error)) {
        step_apply(step, false, NULL);
        step_free(step);
        return false;
    }
    inspect_step staged = {0};
    for (uint32_t i = step->changes.count; i-- > 0;) {
        const inspect_world_change change = step->changes.items[i];
        const uint64_t key = step_key(change.entity, change.values[0].type);
        const inspect_step_place *at = gft_map_get(&edits->open_places, key);
        if (at && at->live_edit && !gft_map_get(&edits->live_edits, key) &&
            gft_array_push(&staged.changes, change)) {
            gft_array_remove(&step->changes, i);
        }
    }
    if (!step->changes.count) {
        const inspect_step rest = {.files = step->files};
        memset(&step->files, 0, sizeof step->files);
        step_free(step);
        *step = rest;
    }
    step_free(&staged);
    return true;
}

static bool close_open_step(bool always, gft_error *error) {
    const gft_name command = edits->open.command;
    const bool is_set = edits->open.changes.count && edits->open.live_edits.count &&
                        strcmp(gft_name_text(command), "set") == 0;
    const bool closed = !is_set || !gft_frame->time()->editing || stage_open_step(error);
    const bool counts = closed && (always || has_changes(&edits->open));
    if (closed && !counts && edits->is_joined) { // a drag that has ended where it began
        step_apply(&edits->open, false, NULL);
    }
    edits->is_joined = false;
    step_close(counts ? command : (gft_name){0});
    return closed;
}

void edit_report(const gft_error *error) {
    gft_log_error("%s", error->message);
    edits->error = gft_names->intern(error->message);
}

void edit_end_joined(void) {
    gft_error error;
    if (edits->is_joined && !is_joining() && !close_open_step(false, &error)) {
        edit_report(&error);
    }
}

bool edit_begin(gft_error *error) {
    edits->error = (gft_name){0};
    edit_end_joined();
    return !(edits->is_entering || edits->is_leaving) ||
           gft_fail(error, "editing begins or ends in the next frame; try again then");
}

bool edit_end(const char *command, bool succeeded, gft_error *error) {
    edits->version++;
    if (!edits->open.command.text) {
        edits->open.command = gft_names->intern(command);
    }
    edits->is_joined = is_joining();
    return (edits->is_joined || close_open_step(succeeded, succeeded ? error : NULL)) && succeeded;
}

static bool move_through_steps(gft_call *call, bool forward) {
    edits->joined_until = 0;
    if (!edit_begin(&call->error)) {
        return false;
    }
    if (edits->done == (forward ? edits->steps.count : 0)) {
        return gft_fail(&call->error, "there is nothing to %s", forward ? "redo" : "undo");
    }
    inspect_step *step = &edits->steps.items[edits->done - !forward];
    if (!step_apply(step, forward, &call->error)) {
        return false;
    }
    edits->done = forward ? edits->done + 1 : edits->done - 1;
    gft_json->write_text(call->reply, "command", step->command.text);
    return true;
}

GFT_COMMAND(undo, gft_no_arguments, none, "Takes back the last edit") {
    return move_through_steps(call, false);
}

GFT_COMMAND(redo, gft_no_arguments, none, "Makes again the last edit that was undone") {
    return move_through_steps(call, true);
}

void history_attach(void) {
    inspect_add_file_command(&undo_command);
    inspect_add_file_command(&redo_command);
}
