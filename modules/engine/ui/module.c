// The ui module: immediate-mode widgets, on the draw and input modules.
#include "state.h"

// The next frame's input is tested against the panels and controls of this one.
static void end_context(void) {
    if (ui->depth) {
        ui_report_misuse("a panel's `end` is missing");
        ui->depth = 0;
    }
    ui_end_input();
    const ui_screen made = ui->next;
    ui->next = ui->shown;
    ui->shown = made;
    ui->next.panels.count = ui->next.controls.count = 0;
    ui->editor.id = ui->editor.seen ? ui->editor.id : 0;
    ui->editor.seen = false;
    ui->focus_seen = ui->wanted_label = 0;
    ui_return_keys();
    ui->wants_keyboard = ui->wants_keyboard == ui->focus ? ui->focus : 0;
}

// The tools' time stands still in frames that nobody sees, so that a drag outlasts a seek.
static bool tools_are_running(void) {
    const gft_time *time = gft_frame->time();
    return !time->resimulating || time->looping;
}

static void for_tools(void (*work)(void)) {
    contexts->for_tools = true;
    work();
    contexts->for_tools = false;
}

static void discard_panels(void) {
    ui->depth = ui->next.panels.count = ui->next.controls.count = 0;
}

static void begin_frame(void) {
    if (tools_are_running()) {
        for_tools(ui_begin_input);
    }
    contexts->for_tools = false;
    (gft_frame->time()->held ? ui_hold_game : ui_begin_input)();
}

static void end_frame(void) {
    for_tools(tools_are_running() ? end_context : discard_panels);
    (gft_frame->time()->held ? ui_release_game : end_context)();
    if (contexts->was_typing != (contexts->game.editor.id || contexts->tools.editor.id)) {
        gft_input->set_typing(contexts->was_typing = !contexts->was_typing);
    }
}

static bool take_for_tools(const gft_input_event *event) {
    contexts->for_tools = true;
    const bool taken = ui_take_event(event);
    contexts->for_tools = false;
    return taken;
}

static const gft_ui_theme *current_theme(void) {
    return theme;
}

static bool has_pointer(void) {
    return ui->dragging || ui_panel_at(ui->latest_pointer);
}

static bool has_keyboard(void) {
    return ui->editor.id != 0;
}

static gft_ui_pointer tool_pointer(void) {
    const ui_context *tools = &contexts->tools;
    return (gft_ui_pointer){
        .at = tools->pointer, .on_panel = tools->hovered_panel != 0, .is_down = tools->button_down};
}

static void attach(void) {
    gft_input->intercept("ui", ui_take_event);
    gft_input->intercept_for_tool("ui", take_for_tools);
    gft_frame->bracket(GFT_PHASE_UPDATE, "begin_frame", begin_frame, NULL);
    gft_frame->hook(GFT_PHASE_RELEASE, "end_frame", end_frame);
    ui_attach_capture();
}

static const gft_ui_api api = {
    .begin = ui_begin,
    .end = ui_end,
    .row = ui_row,
    .place = ui_place,
    .separator = ui_separator,
    .push_id = ui_push_id,
    .pop_id = ui_pop_id,
    .label = ui_label,
    .text = ui_text,
    .button = ui_button,
    .option = ui_option,
    .checkbox = ui_checkbox,
    .slider = ui_slider,
    .text_field = ui_text_field,
    .list = ui_list,
    .begin_table = ui_begin_table,
    .end_table = ui_end_table,
    .plot = ui_plot,
    .bar = ui_bar,
    .theme = current_theme,
    .has_pointer = has_pointer,
    .has_keyboard = has_keyboard,
    .area = ui_area,
    .number_field = ui_number_field,
    .focus_field = ui_focus_field,
    .tool_pointer = tool_pointer,
};

#undef ui
GFT_MODULE(ui, provides(ui, api), uses(draw), uses(input), uses(frame), uses(capture), uses(types),
           state(contexts), settings(theme), attach, not_saved);
