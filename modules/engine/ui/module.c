// The ui module: immediate-mode widgets, on the draw and input modules.
#include "state.h"

// What was made in this frame is what the next one's input is aimed at.
static void end_side(void) {
    if (ui->depth) {
        ui_complain("a panel's `end` is missing");
        ui->depth = 0;
    }
    ui_end_requests();
    const ui_screen made = ui->next;
    ui->next = ui->shown;
    ui->shown = made;
    ui->next.panels.count = ui->next.controls.count = 0;
    ui->editor.id = ui->editor.seen ? ui->editor.id : 0;
    ui->editor.seen = ui->focus_met = false;
    ui_return_keys();
    ui->wants_keyboard = ui->wants_keyboard == ui->focus ? ui->focus : 0;
}

static void on_both_sides(void (*work)(void)) {
    sides->for_tools = true;
    work();
    sides->for_tools = false;
    work();
}

static void begin_frame(void) {
    on_both_sides(ui_begin_requests);
}

static void end_frame(void) {
    on_both_sides(end_side);
    if (sides->was_typing != (sides->game.editor.id || sides->tools.editor.id)) {
        gft_input->set_typing(sides->was_typing = !sides->was_typing);
    }
}

static bool take_for_tools(const gft_input_event *event) {
    sides->for_tools = true;
    const bool taken = ui_take_event(event);
    sides->for_tools = false;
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

static void attach(void) {
    gft_input->intercept("ui", ui_take_event);
    gft_input->intercept_for_tool("ui", take_for_tools);
    gft_frame->bracket(GFT_PHASE_UPDATE, "begin_frame", begin_frame, NULL);
    gft_frame->hook(GFT_PHASE_RELEASE, "end_frame", end_frame);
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
};

#undef ui
GFT_MODULE(ui, provides(ui, api), uses(draw), uses(input), uses(frame), state(sides),
           settings(theme), attach, not_saved);
