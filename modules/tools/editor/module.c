// The editor module: F10 switches between playing and editing the level. Until then, it only looks
// for that key.
#include "state.h"

// A new process of the run goes on editing.
static void leave_note(void) {
    gft_host->leave_note(&editor->is_editing, sizeof editor->is_editing);
}

// Editing begins and ends with a restoration, after which the entities may have other ids.
static void follow_mode(const gft_edit_status *status) {
    const bool has_switched = status->is_editing != editor->is_editing;
    editor->is_editing = status->is_editing;
    selection_follow(has_switched);
    if (has_switched) {
        editor->has_bar = true;
        editor->pointer = gft_ui->tool_pointer().at;
        editor->drag.kind = EDITOR_DRAG_NONE;
        editor->tree.toggles++;
        leave_note();
    }
    const bool wants_pointer = editor->has_panels && !editor->is_editing && gft_input->relative();
    if (wants_pointer != editor->lent_pointer) {
        gft_input->lend_pointer(editor->lent_pointer = wants_pointer);
    }
}

static void show_errors(const gft_edit_status *status) {
    const char *refusal = gft_overlay->is_open() ? "" : gft_overlay->take_error();
    if (refusal[0] || (status->error && status->error != editor->shown_error.text)) {
        panel_notice(true, "%s", refusal[0] ? refusal : status->error);
    }
    editor->shown_error.text = status->error;
}

static void update(void) {
    if (!editor->has_bar && !editor->events.count && !gft_frame->time()->editing &&
        editor->notice_seconds <= 0) {
        return;
    }
    const gft_edit_status status = gft_inspect->edits();
    follow_mode(&status);
    keys_update();
    if (editor->is_editing || editor->has_panels) {
        show_errors(&status);
        viewport_update();
    }
    toolbar_show();
    if (editor->is_editing) {
        camera_update();
    }
}

// While the game runs, files are loaded again only as a frame begins.
static void run_requests(void) {
    const gft_time *time = gft_frame->time();
    if (editor->requests.count && (time->held || time->phase == GFT_PHASE_RELOAD)) {
        requests_run();
    }
}

static void draw(void) {
    const bool is_editing = editor->is_editing && gft_inspect->edits().is_editing;
    if (is_editing && !editor->camera.is_placed) {
        camera_place();
    }
    if (editor->has_panels || is_editing) {
        viewport_draw();
    }
}

static void init(void) {
    bool was_editing = settings->editing;
    gft_error error;
    gft_json_text reply = {0};
    gft_host->read_note(&was_editing, sizeof was_editing);
    if (was_editing && !gft_inspect->run("edit", NULL, NULL, &reply, &error)) {
        gft_module_fail("%s", error.message);
    }
    gft_array_free(&reply);
}

static void attach(void) {
    if (!(settings->text_size >= 6 && settings->text_size <= 100)) {
        gft_module_fail("the setting text_size must be from 6 to 100");
        return;
    }
    gft_inspect->watch_levels();
    gft_input->intercept_for_tool("editor", keys_intercept);
    gft_frame->bracket(GFT_PHASE_RELOAD, "early_requests", NULL, run_requests);
    gft_frame->bracket(GFT_PHASE_UPDATE, "requests", NULL, run_requests);
    gft_frame->bracket(GFT_PHASE_TRANSFORMS, "draw", NULL, draw);
}

static void shutdown(void) {
    if (editor->lent_pointer) {
        gft_input->lend_pointer(false);
    }
    gft_resource->release(editor->document);
}

GFT_MODULE(editor, uses(inspect), uses(overlay), uses(ui), uses(draw), uses(input), uses(renderer),
           uses(ecs), uses(scene), uses(scene_files), uses(resource), uses(frame), uses(json),
           uses(types), uses(platform), optional(spatial), optional(models), optional(window),
           optional(collision), state(editor), settings(settings), init, attach, update, shutdown,
           not_saved, not_shipped);
