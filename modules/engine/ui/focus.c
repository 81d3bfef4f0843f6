// Keyboard focus and navigation, and how each control responds to the pointer and the keys.
#include "state.h"

uint64_t ui_id(const char *label) {
    return gft_hash_mix(gft_hash_add(ui->ids[ui->id_depth], gft_hash_text(label))) | 1;
}

const ui_panel *ui_front_menu(void) {
    const ui_panel *front = NULL;
    for (uint32_t i = 0; i < ui->shown.panels.count; i++) {
        const ui_panel *panel = &ui->shown.panels.items[i];
        front = panel->menu && (!front || panel->layer >= front->layer) ? panel : front;
    }
    return front;
}

static const ui_control *find_control(uint64_t id) {
    for (uint32_t i = 0; i < ui->shown.controls.count; i++) {
        if (ui->shown.controls.items[i].id == id) {
            return &ui->shown.controls.items[i];
        }
    }
    return NULL;
}

// The panel's next or previous control, wrapping around.
static const ui_control *in_order(const ui_control *from, uint64_t panel, bool forward) {
    const uint32_t count = ui->shown.controls.count;
    uint32_t at = from ? (uint32_t)(from - ui->shown.controls.items) : count - 1;
    for (uint32_t tried = 0; tried < count; tried++) {
        at = (at + (forward ? 1 : count - 1)) % count;
        if (ui->shown.controls.items[at].panel == panel) {
            return &ui->shown.controls.items[at];
        }
    }
    return NULL;
}

// Up and down go to the nearest line, and wrap around. Left and right stay within the line.
static const ui_control *in_direction(const ui_control *from, ui_action action) {
    const bool vertical = action == UI_UP || action == UI_DOWN;
    const float sign = action == UI_DOWN || action == UI_RIGHT ? 1 : -1;
    const ui_control *best = NULL;
    float lowest = 0;
    for (uint32_t i = 0; i < ui->shown.controls.count; i++) {
        const ui_control *to = &ui->shown.controls.items[i];
        const float dx = to->rect.x - from->rect.x, dy = to->rect.y - from->rect.y;
        const float along = sign * (vertical ? dy : dx), across = gft_abs(vertical ? dx : dy);
        const bool fits = vertical ? gft_abs(along) > 1 : along > 1 && across < 1;
        const float cost = (along > 0 ? along : along + 1e5f) + across / 1000;
        if (to->panel == from->panel && fits && (!best || cost < lowest)) {
            best = to;
            lowest = cost;
        }
    }
    return best;
}

void ui_move_focus(void) {
    const ui_panel *menu = ui_front_menu();
    const ui_control *from = find_control(ui->focus);
    if (!ui->editor.id && !ui->button_down && (!from || !menu || from->panel != menu->id)) {
        from = menu ? in_order(NULL, menu->id, true) : NULL;
        ui->focus = from ? from->id : 0;
    }
    const bool moves = from && ui->action >= UI_LEFT && ui->action <= UI_PREVIOUS &&
                       !(from->captured_actions & 1u << ui->action);
    ui->focus_moved = false;
    if (moves) {
        const ui_control *to = ui->action >= UI_NEXT
                                   ? in_order(from, from->panel, ui->action == UI_NEXT)
                                   : in_direction(from, ui->action);
        ui->focus = to ? to->id : ui->focus;
        ui->focus_moved = to != NULL;
        ui->action = ui->action >= UI_NEXT ? UI_NEXT : UI_NOTHING;
    }
}

gft_rect ui_to_window(gft_rect rect) {
    const gft_vec2 low = gft_draw->convert((gft_vec2){rect.x, rect.y}, ui->plane, GFT_PLANE_WINDOW);
    const gft_vec2 high = gft_draw->convert((gft_vec2){rect.x + rect.width, rect.y + rect.height},
                                            ui->plane, GFT_PLANE_WINDOW);
    return (gft_rect){low.x, low.y, high.x - low.x, high.y - low.y};
}

ui_interaction ui_interact(uint64_t id, gft_rect rect, uint32_t captured_actions) {
    const ui_control control = {id, ui->panel.id, ui_to_window(rect),
                                ui_to_window(gft_rect_overlap(rect, ui_current()->clip)),
                                captured_actions};
    if (!gft_array_push(&ui->next.controls, control) || ui->hidden) {
        return (ui_interaction){0};
    }
    const bool over = ui_hovers(rect);
    if (over && ui->action == UI_PRESS) {
        ui->active = ui->focus = id;
    } else if (over && ui->pointer_moved && ui->panel.menu && !ui->button_down && !ui->editor.id) {
        ui->focus = id;
    }
    if (ui->focus == id && ui->focus_moved) {
        ui_reveal(rect);
    }
    const bool is_duplicate = ui->focus == id && ui->focus_seen == id;
    if (is_duplicate) {
        ui_report_misuse(
            "two widgets of a panel have one label; tell them apart, as in \"Delete##2\"");
    }
    const bool held = ui->active == id, focused = ui->focus == id && !is_duplicate;
    ui->focus_seen = focused ? id : ui->focus_seen;
    return (ui_interaction){.hovered = over && (held || !ui->button_down),
                            .held = held,
                            .used = (held && over && ui->action == UI_RELEASE) ||
                                    (focused && ui->action == UI_CONFIRM),
                            .focused = focused};
}
