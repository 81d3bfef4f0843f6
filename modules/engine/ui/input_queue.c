// Decides which input events the panels take, and queues them. Each frame consumes one action, so
// quick clicks and keys are neither lost nor reordered.
#include "state.h"

enum { MAX_QUEUED = 256 };

#define FIRST_REPEAT 0.4f
#define LATER_REPEATS 0.08f

typedef struct binding {
    gft_key key;
    ui_action in_menu;
    ui_action in_field;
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

static void enqueue(ui_action action, const char *text) {
    ui_input made = {action, ui->latest_pointer, ""};
    (void)snprintf(made.text, sizeof made.text, "%s", text);
    if (action != UI_NOTHING && (ui->queue.count < MAX_QUEUED || action == UI_RELEASE) &&
        !gft_array_push(&ui->queue, made)) {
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
        contexts->for_tools ? gft_input->captures_pointer() : gft_input->relative();
    for (uint32_t i = 0; i < ui->shown.panels.count && !is_captured; i++) {
        const ui_panel *panel = &ui->shown.panels.items[i];
        if ((!front || panel->layer >= front->layer) && gft_rect_contains(panel->rect, point) &&
            (!panel->bare || has_control_at(panel->id, point))) {
            front = panel;
        }
    }
    return front ? front->id : 0;
}

static ui_action action_of(gft_key key) {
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
        enqueue(down ? UI_PRESS : UI_RELEASE, "");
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
    const ui_action action = action_of(key);
    const bool repeats = action != UI_CONFIRM && action != UI_CANCEL;
    if (down && (!was_down || (event->kind == GFT_INPUT_REPEAT && repeats))) {
        enqueue(action, "");
        ui->repeating = key >= GFT_PAD_A && repeats ? (int)key : 0;
        ui->repeat_in = FIRST_REPEAT;
    }
    if (action != UI_NOTHING && !ui->editor.id && !contexts->for_tools &&
        event->kind == GFT_INPUT_KEY && !gft_input->held(key) &&
        !gft_array_push(&ui->menu_keys, *event)) {
        gft_log_error("input may be lost: out of memory");
    }
    const bool is_function_key = key >= GFT_KEY_F1 && key <= GFT_KEY_F12;
    return action != UI_NOTHING || (ui->editor.id && key < GFT_PAD_A && !is_function_key);
}

// For tools, that may also be another tool.
static bool another_is_dragging(void) {
    const bool *down = contexts->tools.down;
    if (contexts->for_tools &&
        (down[GFT_MOUSE_LEFT] || down[GFT_MOUSE_MIDDLE] || down[GFT_MOUSE_RIGHT])) {
        return true;
    }
    return gft_input->held(GFT_MOUSE_LEFT) || gft_input->held(GFT_MOUSE_MIDDLE) ||
           gft_input->held(GFT_MOUSE_RIGHT);
}

bool ui_take_event(const gft_input_event *event) {
    switch (event->kind) {
    case GFT_INPUT_KEY:
    case GFT_INPUT_REPEAT:
        // The tools that come after this one must see every release.
        return take_key(event) && !(contexts->for_tools && event->amount == 0);
    case GFT_INPUT_MOTION:
        ui->latest_pointer = event->at;
        return ui->dragging || (ui_panel_at(event->at) && !another_is_dragging());
    case GFT_INPUT_WHEEL:
        ui->pending_wheel += event->amount;
        return ui_panel_at(ui->latest_pointer) != 0;
    case GFT_INPUT_TEXT:
        // A click on a field may be waiting its turn.
        enqueue(ui->editor.id || ui->queue.count ? UI_TYPE : UI_NOTHING, event->text);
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
        enqueue(action_of((gft_key)ui->repeating), "");
    }
}

void ui_begin_input(void) {
    repeat_pad();
    gft_vec2 pointer = ui->latest_pointer;
    ui->action = UI_NOTHING;
    for (ui->consumed = 0; ui->consumed < ui->queue.count && !ui->action;) {
        const ui_input *next = &ui->queue.items[ui->consumed++];
        ui->action = next->action < UI_TYPE ? next->action : UI_NOTHING;
        pointer = next->pointer;
    }
    ui->pointer_moved = pointer.x != ui->pointer.x || pointer.y != ui->pointer.y;
    ui->pointer = pointer;
    ui->button_down = ui->action == UI_PRESS || (ui->button_down && ui->action != UI_RELEASE);
    ui->wheel = ui->pending_wheel;
    ui->pending_wheel = 0;
    ui->hovered_panel = ui_panel_at(pointer);
    ui_move_focus();
}

void ui_end_input(void) {
    for (; ui->consumed; ui->consumed--) {
        gft_array_remove(&ui->queue, 0);
    }
    ui->active = ui->button_down ? ui->active : 0;
    ui->action = UI_NOTHING;
}

// Each key is released first, since the input module withholds a key until its release.
void ui_return_keys(void) {
    const uint32_t count = ui_front_menu() ? 0 : ui->menu_keys.count;
    for (uint32_t i = 0; i < count; i++) {
        gft_input->give_back(&(gft_input_event){.key = ui->menu_keys.items[i].key});
    }
    for (uint32_t i = 0; i < count; i++) {
        gft_input->give_back(&ui->menu_keys.items[i]);
    }
    ui->menu_keys.count = 0;
}
