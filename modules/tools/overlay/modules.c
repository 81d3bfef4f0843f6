// The Modules tab: each module's status, and the selected one's errors and state.
#include "state.h"

static void show_frame_number(gft_color color, bool happened, uint64_t frame) {
    if (happened) {
        overlay_print(color, "frame %llu", (unsigned long long)frame);
    } else {
        overlay_print(OVERLAY_FAINT, "never");
    }
}

static void show_row(uint32_t index) {
    gft_module_info info;
    gft_module_status status;
    if (gft_host->module_at(index, &info) && gft_host->module_status(info.module, &status)) {
        gft_ui->label(info.name);
        overlay_print(status.state != GFT_MODULE_STATE_RUNNING ? OVERLAY_BAD
                      : status.refusal.text                    ? OVERLAY_WARNING
                                                               : OVERLAY_GOOD,
                      "%s", overlay_constant(gft_type_of(gft_module_state), &status.state));
        overlay_print(OVERLAY_PLAIN, "%u", status.generation);
        show_frame_number(OVERLAY_PLAIN, status.generation > 1, status.reloaded_in);
        show_frame_number(OVERLAY_BAD, status.fault.text != NULL, status.faulted_in);
    }
}

static void show_details(const gft_module_info *info) {
    gft_module_status status;
    if (!gft_host->module_status(info->module, &status)) {
        return;
    }
    const char *module = overlay_format("\"module\": %s", overlay_quote(info->name));
    gft_ui->row(status.reloadable ? 3 : 1, (const float[]){0, overlay_em(5), overlay_em(5)});
    overlay_heading(info->name);
    if (status.reloadable && gft_ui->button("Reload")) {
        overlay_queue("reload", "{%s}", module);
    }
    if (status.reloadable && gft_ui->button("Reset")) {
        overlay_queue("reset", "{%s}", module);
    }
    overlay_print(OVERLAY_FAINT, "%s", gft_name_text(status.path));
    overlay_monospace(OVERLAY_WARNING, status.refusal.text);
    overlay_monospace(OVERLAY_BAD, status.fault.text);
    if (info->state_type && !info->not_saved) {
        gft_ui->push_id(gft_handle_key(info->module));
        const overlay_target target = {"set", overlay_format("%s, \"state\": ", module), ""};
        overlay_edit_fields(&target, info->state_type, info->state);
        gft_ui->pop_id();
    }
}

void overlay_show_modules(void) {
    static const gft_ui_column columns[] = {
        OVERLAY_TEXT_COLUMN("Module", 0), OVERLAY_TEXT_COLUMN("State", 6),
        OVERLAY_TEXT_COLUMN("Generation", 6), OVERLAY_TEXT_COLUMN("Last reload", 7),
        OVERLAY_TEXT_COLUMN("Last fault", 7)};
    gft_module_info info;
    uint32_t count = 0;
    int selected = -1;
    for (; gft_host->module_at(count, &info); count++) {
        selected = info.name == overlay->module.text ? (int)count : selected;
    }
    if (overlay_begin("modules", selected < 0 ? 1 : 0.55f)) {
        const gft_ui_rows rows =
            OVERLAY_TABLE("modules", columns, .rows = count, .selected = &selected,
                          .reveal = overlay->reveal_module);
        overlay->reveal_module = rows.chosen; // the table is about to shrink
        for (uint32_t row = rows.first; row < rows.end; row++) {
            show_row(row);
        }
        gft_ui->end_table();
        gft_ui->end();
    }
    if (gft_host->module_at((uint32_t)selected, &info)) {
        overlay->module.text = info.name;
        if (overlay_begin("module", OVERLAY_FIT)) {
            show_details(&info);
            gft_ui->end();
        }
    }
}
