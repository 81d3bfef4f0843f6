// The Panels and Commands tabs: what modules have added.
#include "state.h"

// Shows a panel, but never tells it of an edit or a press. The command `use_panel` does that.
typedef struct panel_view {
    gft_sheet sheet;   // first, so that a pointer to it is a pointer to this
    const char *panel; // the arguments of `use_panel` that name it
} panel_view;

static const char *panel_arguments(uint32_t index) {
    const char *title = gft_inspect->panel_at(index);
    uint32_t skip = 0;
    for (uint32_t i = 0; i < index; i++) {
        skip += strcmp(gft_inspect->panel_at(i), title) == 0;
    }
    return overlay_format("\"panel\": %s, \"skip\": %u", overlay_quote(title), skip);
}

static const char *row_arguments(const gft_sheet *sheet, const char *label) {
    return overlay_format("%s, \"label\": %s", ((const panel_view *)sheet)->panel,
                          overlay_quote(label));
}

static void sheet_text(GFT_UNUSED gft_sheet *sheet, const char *text) {
    gft_ui->label(text);
}

static bool sheet_value(gft_sheet *sheet, const char *label, const gft_type *type, void *value) {
    const overlay_target target = {
        "use_panel", overlay_format("%s, \"value\": ", row_arguments(sheet, label)), ""};
    overlay_edit(&target, label, type, value);
    return false;
}

static bool sheet_button(gft_sheet *sheet, const char *label) {
    if (gft_ui->button(label)) {
        overlay_queue("use_panel", "{%s}", row_arguments(sheet, label));
    }
    return false;
}

static void sheet_plot(GFT_UNUSED gft_sheet *sheet, const char *label, const float *values,
                       uint32_t count) {
    gft_ui->plot(label, values, count, 0, 0, 0);
}

void overlay_show_panels(void) {
    if (!overlay_begin("panels", OVERLAY_FIT)) {
        return;
    }
    const gft_sheet sheet = {
        .text = sheet_text, .value = sheet_value, .button = sheet_button, .plot = sheet_plot};
    for (uint32_t i = 0; gft_inspect->panel_at(i); i++) {
        overlay_heading(gft_inspect->panel_at(i));
        gft_ui->push_id(i);
        panel_view view = {sheet, panel_arguments(i)};
        if (!gft_inspect->show_panel(i, &view.sheet)) {
            overlay_print(OVERLAY_BAD, "Its module has faulted, or is suspended.");
        }
        gft_ui->pop_id();
        gft_ui->separator();
    }
    if (!gft_inspect->panel_at(0)) {
        overlay_print(OVERLAY_FAINT,
                      "A module adds a panel with gft_inspect->panel, in its attach.");
    }
    gft_ui->end();
}

static void show_command(const gft_command_info *command) {
    overlay_heading(command->name);
    gft_ui->label(command->summary);
    overlay_monospace(OVERLAY_FAINT,
                      overlay_to_json(command->arguments, command->arguments->defaults));
    gft_ui->row(2, (const float[]){0, overlay_em(5)});
    gft_ui->text_field("##arguments", overlay->arguments, sizeof overlay->arguments);
    if (gft_ui->button("Run")) {
        overlay_queue_for_reply(command->name, overlay->arguments);
    }
    overlay_monospace(OVERLAY_GOOD, overlay->reply);
}

void overlay_show_commands(void) {
    static const gft_ui_column columns[] = {OVERLAY_TEXT_COLUMN("Command", 7),
                                            OVERLAY_TEXT_COLUMN("Module", 5),
                                            OVERLAY_TEXT_COLUMN("Does", 0)};
    gft_command_info command;
    uint32_t count = 0;
    while (gft_inspect->command_at(count, &command)) {
        count++;
    }
    if (overlay_begin("commands", 0.55f)) {
        const gft_ui_rows rows =
            OVERLAY_TABLE("commands", columns, .rows = count, .selected = &overlay->command);
        for (uint32_t row = rows.first; row < rows.end && gft_inspect->command_at(row, &command);
             row++) {
            gft_ui->label(command.name);
            overlay_print(OVERLAY_FAINT, "%s", command.module);
            overlay_print(OVERLAY_FAINT, "%s", command.summary);
        }
        gft_ui->end_table();
        gft_ui->end();
        if (rows.chosen) {
            (void)snprintf(overlay->arguments, sizeof overlay->arguments, "{}");
            overlay->reply[0] = '\0';
        }
    }
    if (gft_inspect->command_at((uint32_t)overlay->command, &command) &&
        overlay_begin("command", OVERLAY_FIT)) {
        show_command(&command);
        gft_ui->end();
    }
}
