// Labels, buttons, checkboxes and sliders.
#include "state.h"

enum { SLIDER_STEPS = 20 };

// In a table, controls leave a little room between the rows.
static gft_rect place_control(void) {
    const float margin = ui_current()->row_height > 0 ? 1 : 0;
    return ui_inset(ui_place(0), 0, margin);
}

void ui_separator(void) {
    if (ui_in_panel()) {
        const gft_rect rect = ui_place(UI_GAP + 1);
        gft_draw->rect((gft_rect){rect.x, gft_round(rect.y + rect.height / 2), rect.width, 1},
                       theme->control, 0);
    }
}

void ui_text(const char *text, const gft_text_style *given) {
    if (!ui_in_panel()) {
        return;
    }
    gft_text_style style = ui_style(given);
    if (ui_current()->cells) {
        ui_paint_line(text, ui_place(gft_max(UI_CONTROL_HEIGHT, style.size)), style);
        return;
    }
    style.wrap = ui_line_width();
    style.vertical_align = GFT_ALIGN_START;
    const gft_rect rect = ui_place(gft_max(gft_draw->measure(text, &style).y, style.size));
    gft_draw->text(text, (gft_vec2){rect.x + rect.width * (float)style.align / 2, rect.y}, &style);
}

void ui_label(const char *text) {
    ui_text(text, NULL);
}

bool ui_option(const char *label, bool selected) {
    if (!ui_in_panel()) {
        return false;
    }
    const gft_rect rect = place_control();
    const ui_interaction interaction = ui_interact(ui_id(label), rect, 0);
    const bool lit = selected || (interaction.held && interaction.hovered);
    ui_paint_control(rect,
                     lit                   ? theme->accent
                     : interaction.hovered ? theme->hover
                                           : theme->control,
                     interaction);
    ui_paint_label(label, ui_inset(rect, 2, 0), GFT_ALIGN_CENTER, theme->text);
    return interaction.used;
}

bool ui_button(const char *label) {
    return ui_option(label, false);
}

gft_ui_touch ui_area(const char *name, gft_rect rect) {
    if (!ui_in_panel()) {
        return (gft_ui_touch){0};
    }
    const ui_interaction interaction = ui_interact(ui_id(name), rect, 0);
    return (gft_ui_touch){.pointer = ui->local_pointer,
                          .under = ui_hovers(rect),
                          .pressed = interaction.held && ui->action == UI_PRESS,
                          .held = interaction.held,
                          .clicked = interaction.used};
}

bool ui_checkbox(const char *label, bool *value) {
    if (!ui_in_panel()) {
        return false;
    }
    const gft_rect rect = place_control();
    const ui_interaction interaction = ui_interact(ui_id(label), rect, 0);
    *value = *value != interaction.used;
    const float side = gft_min(ui_em(1.1f), rect.height);
    const gft_rect box = {rect.x, gft_round(rect.y + (rect.height - side) / 2), side, side};
    ui_paint_control(box,
                     *value                ? theme->accent
                     : interaction.hovered ? theme->hover
                                           : theme->control,
                     interaction);
    if (*value) {
        const gft_vec2 corner = {box.x + side * 0.42f, box.y + side * 0.72f};
        gft_draw->line((gft_vec2){box.x + side * 0.22f, box.y + side * 0.52f}, corner, theme->text,
                       side / 9);
        gft_draw->line(corner, (gft_vec2){box.x + side * 0.78f, box.y + side * 0.28f}, theme->text,
                       side / 9);
    }
    const float indent = side + 1.5f * UI_GAP;
    ui_paint_label(label, (gft_rect){rect.x + indent, rect.y, rect.width - indent, rect.height},
                   GFT_ALIGN_START, theme->text);
    return interaction.used;
}

bool ui_slider(const char *label, float *value, float low, float high) {
    if (!ui_in_panel()) {
        return false;
    }
    const gft_rect rect = ui_paint_caption(label, place_control());
    const ui_interaction interaction =
        ui_interact(ui_id(label), rect, 1u << UI_LEFT | 1u << UI_RIGHT);
    const float before = *value;
    float part = high != low ? (before - low) / (high - low) : 0;
    part = part > 0 ? gft_min(part, 1) : 0;
    const bool nudged = interaction.focused && (ui->action == UI_LEFT || ui->action == UI_RIGHT);
    if (nudged) {
        part = (gft_round(part * SLIDER_STEPS) + (ui->action == UI_LEFT ? -1.0f : 1.0f)) /
               SLIDER_STEPS;
    } else if (interaction.held) {
        part = (ui->local_pointer.x - rect.x) / gft_max(rect.width, 1);
    }
    if (nudged || interaction.held) {
        part = gft_clamp(part, 0, 1);
        *value = part == 1 ? high : gft_lerp(low, high, part);
    }
    ui_paint_control(rect, interaction.hovered ? theme->hover : theme->control, interaction);
    gft_rect filled = ui_inset(rect, 3, 3);
    filled.width *= part;
    gft_draw->rect(filled, theme->accent, gft_max(UI_RADIUS - 2, 0));
    char number[32];
    (void)snprintf(number, sizeof number, "%.*f", gft_abs(high - low) >= 50 ? 0 : 2,
                   (double)*value);
    ui_paint_label(number, rect, GFT_ALIGN_CENTER, theme->text);
    return (nudged || interaction.held) && *value != before;
}
