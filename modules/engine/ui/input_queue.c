// Decides which input is the panels', and hands it to them a request at a time, so that quick
// clicks and keys are neither lost nor reordered.
#include "state.h"

enum { MOST_REQUESTS = 256 };

#define FIRST_REPEAT 0.4f
#define LATER_REPEATS 0.08f

typedef struct binding {
    gft_key key;
    ui_verb in_menu;
    ui_verb in_field;
} binding;

static const binding bindings[] = {
    {GFT_KEY_LEFT, UI_LEFT, UI_CARET_LEFT},
    {GFT_KEY_RIGHT, UI_RIGHT, UI_CARET_RIGHT},
    {GFT_KEY_UP, UI_UP, UI_UP},
    {GFT_KEY_DOWN, UI_DOWN, UI_DOWN},
    {GFT_KEY_TAB, UI_NEXT, UI_NEXT},
    {GFT_KEY_ENTER, UI_CONFIRM, UI_CONFIRM},
    {GFT_KEY_NUM_ENTER, UI_CONFIRM, UI_CONFIRM},
    {GFT_KEY_SPACE, UI_CONFIRM, UI_NOTHING},
    {GFT_KEY_ESCAPE, UI_NOTHING, UI_CANCEL},
    {GFT_KEY_BACKSPACE, UI_NOTHING, UI_ERASE_BEFORE},
    {GFT_KEY_DELETE, UI_NOTHING, UI_ERASE_AFTER},
    {GFT_KEY_HOME, UI_NOTHING, UI_CARET_HOME},
    {GFT_KEY_END, UI_NOTHING, UI_CARET_END},
    {GFT_PAD_LEFT, UI_LEFT, UI_ERASE_BEFORE},
    {GFT_PAD_RIGHT, UI_RIGHT, UI_LETTER_ADD},
    {GFT_PAD_UP, UI_UP, UI_LETTER_UP},
    {GFT_PAD_DOWN, UI_DOWN, UI_LETTER_DOWN},
    {GFT_PAD_LEFT_STICK_LEFT, UI_LEFT, UI_ERASE_BEFORE},
    {GFT_PAD_LEFT_STICK_RIGHT, UI_RIGHT, UI_LETTER_ADD},
    {GFT_PAD_LEFT_STICK_UP, UI_UP, UI_LETTER_UP},
    {GFT_PAD_LEFT_STICK_DOWN, UI_DOWN, UI_LETTER_DOWN},
    {GFT_PAD_A, UI_CONFIRM, UI_CONFIRM},
    {GFT_PAD_B, UI_NOTHING, UI_CANCEL},
};

static void request(ui_verb verb, const char *text) {
    ui_request made = {verb, ui->latest_pointer, ""};
    (void)snprintf(made.text, sizeof made.text, "%s", text);
    if (verb != UI_NOTHING && (ui->requests.count < MOST_REQUESTS || verb == UI_RELEASE) &&
        !gft_array_push(&ui->requests, made)) {
        gft_log_error("input is lost: out of memory");
    }
}

static bool has_control_at(uint64_t panel, gft_vec2 point) {
    for (uint32_t i = 0; i < ui->shown.controls.count; i++) {
        const ui_control *control = &ui->shown.controls.items[i];
        if (control->panel == panel && gft_rect_contains(control->visible, point)) {
            return true;
        }
    }
    return false;
}

uint64_t ui_panel_at(gft_vec2 point) {
    const ui_panel *front = NULL;
    const bool is_captured =
        sides->for_tools ? gft_input->captures_pointer() : gft_input->relative();
    for (uint32_t i = 0; i < ui->shown.panels.count && !is_captured; i++) {
        const ui_panel *panel = &ui->shown.panels.items[i];
        if ((!front || panel->layer >= front->layer) && gft_rect_contains(panel->rect, point) &&
            (!panel->bare || has_control_at(panel->id, point))) {
            front = panel;
        }
    }
    return front ? front->id : 0;
}

static ui_verb verb_of(gft_key key) {
    const bool editing = ui->editor.id != 0;
    if (key == GFT_KEY_TAB && (ui->down[GFT_KEY_LEFT_SHIFT] || ui->down[GFT_KEY_RIGHT_SHIFT])) {
        return editing || ui_front_menu() ? UI_PREVIOUS : UI_NOTHING;
    }
    if (key == GFT_KEY_A && (ui->down[GFT_KEY_LEFT_CONTROL] || ui->down[GFT_KEY_RIGHT_CONTROL])) {
        return editing ? UI_SELECT_ALL : UI_NOTHING;
    }
    for (size_t i = 0; i < GFT_COUNT(bindings); i++) {
        if (bindings[i].key == gft_any_pad_key(key)) {
            return editing           ? bindings[i].in_field
                   : ui_front_menu() ? bindings[i].in_menu
                                     : UI_NOTHING;
        }
    }
    return UI_NOTHING;
}

static bool take_button(gft_key key, bool down) {
    const bool on_panel = ui_panel_at(ui->latest_pointer) != 0;
    if (key == GFT_MOUSE_LEFT && (down ? on_panel || ui->editor.id : ui->dragging)) {
        request(down ? UI_PRESS : UI_RELEASE, "");
        ui->dragging = down;
    }
    return on_panel;
}

static bool take_key(const gft_input_event *event) {
    const gft_key key = (gft_key)event->key;
    const bool was_down = ui->down[key];
    const bool down = ui->down[key] = event->amount >= (was_down ? 0.4f : 0.6f);
    if (key >= GFT_MOUSE_LEFT && key < GFT_PAD_A) {
        return take_button(key, down);
    }
    const ui_verb verb = verb_of(key);
    const bool repeats = verb != UI_CONFIRM && verb != UI_CANCEL;
    if (down && (!was_down || (event->kind == GFT_INPUT_REPEAT && repeats))) {
        request(verb, "");
        ui->repeating = key >= GFT_PAD_A && repeats ? (int)key : 0;
        ui->repeat_in = FIRST_REPEAT;
    }
    if (verb != UI_NOTHING && !ui->editor.id && !sides->for_tools && event->kind == GFT_INPUT_KEY &&
        !gft_input->held(key) && !gft_array_push(&ui->menu_keys, *event)) {
        gft_log_error("input may be lost: out of memory");
    }
    const bool is_function_key = key >= GFT_KEY_F1 && key <= GFT_KEY_F12;
    return verb != UI_NOTHING || (ui->editor.id && key < GFT_PAD_A && !is_function_key);
}

static bool game_is_dragging(void) {
    return gft_input->held(GFT_MOUSE_LEFT) || gft_input->held(GFT_MOUSE_MIDDLE) ||
           gft_input->held(GFT_MOUSE_RIGHT);
}

bool ui_take_event(const gft_input_event *event) {
    switch (event->kind) {
    case GFT_INPUT_KEY:
    case GFT_INPUT_REPEAT:
        return take_key(event);
    case GFT_INPUT_MOTION:
        ui->latest_pointer = event->at;
        return ui->dragging || (ui_panel_at(event->at) && !game_is_dragging());
    case GFT_INPUT_WHEEL:
        ui->wheel_to_come += event->amount;
        return ui_panel_at(ui->latest_pointer) != 0;
    case GFT_INPUT_TEXT:
        // A click on a field may be waiting its turn.
        request(ui->editor.id || ui->requests.count ? UI_TYPE : UI_NOTHING, event->text);
        return ui->editor.id != 0;
    default:
        for (int key = GFT_PAD_A; key <= GFT_PAD_RIGHT_TRIGGER; key++) {
            ui->down[gft_pad_key(event->key, (gft_key)key)] = false;
        }
        return false;
    }
}

static void repeat_pad(void) {
    ui->repeat_in -= gft_frame->time()->real_dt;
    if (!ui->down[ui->repeating]) {
        ui->repeating = 0;
    } else if (ui->repeat_in <= 0) {
        ui->repeat_in = LATER_REPEATS;
        request(verb_of((gft_key)ui->repeating), "");
    }
}

void ui_begin_requests(void) {
    repeat_pad();
    gft_vec2 pointer = ui->latest_pointer;
    ui->verb = UI_NOTHING;
    for (ui->request_count = 0; ui->request_count < ui->requests.count && !ui->verb;) {
        const ui_request *next = &ui->requests.items[ui->request_count++];
        ui->verb = next->verb < UI_TYPE ? next->verb : UI_NOTHING;
        pointer = next->pointer;
    }
    ui->pointer_moved = pointer.x != ui->pointer.x || pointer.y != ui->pointer.y;
    ui->pointer = pointer;
    ui->button_down = ui->verb == UI_PRESS || (ui->button_down && ui->verb != UI_RELEASE);
    ui->wheel = ui->wheel_to_come;
    ui->wheel_to_come = 0;
    ui->hovered_panel = ui_panel_at(pointer);
    ui_move_focus();
}

void ui_end_requests(void) {
    for (; ui->request_count; ui->request_count--) {
        gft_array_remove(&ui->requests, 0);
    }
    ui->grabbed = ui->button_down ? ui->grabbed : 0;
    ui->verb = UI_NOTHING;
}

// Each is first let go, since the input module withholds a key until then.
void ui_return_keys(void) {
    const uint32_t count = ui_front_menu() ? 0 : ui->menu_keys.count;
    for (uint32_t i = 0; i < count; i++) {
        gft_input->feed(&(gft_input_event){.key = ui->menu_keys.items[i].key});
    }
    for (uint32_t i = 0; i < count; i++) {
        gft_input->feed(&ui->menu_keys.items[i]);
    }
    ui->menu_keys.count = 0;
}
