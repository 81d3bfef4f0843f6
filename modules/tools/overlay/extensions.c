// The Panels and Commands tabs: what modules have added.
#include "state.h"

static void sheet_text(GFT_UNUSED gft_sheet *sheet, const char *text) {
    gft_ui->label(text);
}

static bool sheet_value(GFT_UNUSED gft_sheet *sheet, const char *label, const gft_type *type,
                        void *value) {
    return overlay_edit(label, type, value);
}

static bool sheet_button(GFT_UNUSED gft_sheet *sheet, const char *label) {
    return gft_ui->button(label);
}

static void sheet_plot(GFT_UNUSED gft_sheet *sheet, const char *label, const float *values,
                       uint32_t count) {
    gft_ui->plot(label, values, count, 0, 0, 0);
}

void overlay_show_panels(void) {
    if (!overlay_begin("panels", OVERLAY_FIT)) {
        return;
    }
    gft_sheet sheet = {
        .text = sheet_text, .value = sheet_value, .button = sheet_button, .plot = sheet_plot};
    for (uint32_t i = 0; gft_inspect->panel_at(i); i++) {
        overlay_heading(gft_inspect->panel_at(i));
        gft_ui->push_id(i);
        if (!gft_inspect->show_panel(i, &sheet)) {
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

static void run_command(const char *name) {
    gft_error error = {""};
    gft_json_text reply = {.allocator = gft_memory->frame()};
    gft_json_document *document = gft_json->parse(gft_bytes_of(overlay->arguments), NULL, &error);
    const bool ok =
        document && gft_inspect->run(name, document, gft_json->root(document), &reply, &error);
    (void)snprintf(overlay->reply, sizeof overlay->reply, "%s", ok ? reply.items : "");
    gft_json->close(document);
    overlay_set_error(&error);
}

static void show_command(const gft_command_info *command) {
    overlay_heading(command->name);
    gft_ui->label(command->summary);
    overlay_monospace(OVERLAY_FAINT,
                      overlay_to_json(command->arguments, command->arguments->defaults));
    gft_ui->row(2, (const float[]){0, overlay_em(5)});
    gft_ui->text_field("##arguments", overlay->arguments, sizeof overlay->arguments);
    if (gft_ui->button("Run")) {
        run_command(command->name);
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
