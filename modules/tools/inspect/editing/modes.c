// Goes from playing to editing and back. Both begin from a snapshot of the game as it was when its
// levels had just been loaded, which is given the edits since.
#include "editing.h"

GFT_STRUCT(inspect_play, (bool, resume)); // from where the game was when editing began

static uint64_t hash_levels(void) {
    uint64_t hash = 1;
    gft_scene_origin level;
    for (uint32_t i = 0; gft_scene_files && gft_scene_files->level_at(i, &level); i++) {
        hash = gft_hash_add(hash, gft_handle_key(level.file));
    }
    return hash;
}

typedef struct snapshot_request {
    gft_snapshot *snapshot;
    bool is_wanted;
} snapshot_request;

static void replace_as_self(void *context) {
    const snapshot_request *request = context;
    gft_capture->discard(*request->snapshot);
    *request->snapshot = request->is_wanted ? gft_capture->take(NULL) : (gft_snapshot){0};
}

static void replace_snapshot(gft_snapshot *snapshot, bool is_wanted) {
    gft_host->run_as(gft_self, replace_as_self, &(snapshot_request){snapshot, is_wanted});
}

static void note_start(void) {
    const uint64_t levels = hash_levels();
    if (levels != edits->levels) {
        edits->levels = levels;
        replace_snapshot(&edits->start, true);
    }
}

static bool restore(gft_snapshot snapshot, bool resets_levels, gft_error *error) {
    inspect_entries entries = {0};
    gft_scene_files->follow();
    const bool is_restored = identities_list(&entries, true, error) &&
                             (gft_is_null(snapshot) || gft_capture->restore(snapshot, error));
    gft_scene_files->follow();
    const bool is_reset = is_restored && (!resets_levels || gft_scene_files->reset_levels() ||
                                          edit_out_of_memory(error));
    if (is_restored) {
        identities_follow(&entries, true);
    }
    gft_array_free(&entries.list);
    edits->levels = hash_levels();
    return is_reset;
}

// They are made again after a restoration, unless they have been undone by then.
static void take_back_live_edits(void) {
    for (uint32_t slot = 0; slot < edits->live_edits.capacity; slot++) {
        inspect_live_edit *live = &edits->live_edits.items[slot];
        place at;
        if (gft_map_used(&edits->live_edits, slot) && place_of(live->entity, &at) &&
            !at.origin.is_instance && value_update(&live->was, NULL) &&
            value_update(&live->wanted, NULL)) {
            value_apply(live->entity, (gft_name){0}, live->wanted, live->was, NULL);
        }
    }
}

static void enter(void) {
    gft_error error;
    edits->is_entering = false;
    take_back_live_edits();
    replace_snapshot(&edits->left, gft_frame->time()->frame > 0);
    note_start();
    if (!restore(edits->start, true, &error)) {
        gft_log_error("the level may not be as its files say: %s", error.message);
    }
    recovery_begin();
}

void inspect_watch_levels(void) {
    edits->has_editor = true;
}

void modes_follow(void) {
    const gft_time *time = gft_frame->time();
    edits->is_leaving &= time->editing;
    if (time->editing && edits->is_entering) {
        enter();
    } else if (edits->has_editor && !time->held && !time->resimulating &&
               gft_timeline->status().mode == GFT_TIMELINE_LIVE) {
        note_start();
    }
}

static bool can_edit(gft_error *error) {
    return inspect_needs(gft_scene_files != NULL, "scene", error);
}

GFT_COMMAND(edit, gft_no_arguments, none,
            "Holds the game, and shows its levels as their files say") {
    if (!can_edit(&call->error) || !gft_timeline->set_editing(true, &call->error)) {
        return false;
    }
    edits->joined_until = 0;
    edit_end_joined();
    edits->is_entering |= !gft_frame->time()->editing || edits->is_leaving;
    edits->is_leaving = false;
    return true;
}

GFT_COMMAND(play, inspect_play, asked, "Ends editing, and plays from the start of the level") {
    edits->joined_until = 0;
    if (!can_edit(&call->error) || !edit_begin(&call->error)) {
        return false;
    }
    if (!gft_frame->time()->editing) {
        return gft_fail(&call->error, "no level is being edited");
    }
    if (asked->resume && gft_is_null(edits->left)) {
        return gft_fail(&call->error, "the game has not run yet, and so cannot be resumed");
    }
    edits->is_leaving = restore(asked->resume ? edits->left : edits->start, false, &call->error) &&
                        gft_timeline->set_editing(false, &call->error);
    if (edits->is_leaving) {
        replace_snapshot(&edits->left, false);
    }
    return edits->is_leaving;
}

GFT_COMMAND(reset_levels, gft_no_arguments, none,
            "Has the levels' entities be as their files say") {
    return can_edit(&call->error) &&
           (gft_scene_files->reset_levels() || edit_out_of_memory(&call->error));
}

void modes_attach(void) {
    inspect_add_control(&edit_command);
    inspect_add_control(&play_command);
    inspect_add_command(&reset_levels_command);
}
