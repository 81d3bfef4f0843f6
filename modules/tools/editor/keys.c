// Takes the editor's input from the game, and acts on its keys, which are Godot's.
#include "state.h"

static bool is_modifier(int key) {
    return key >= GFT_KEY_LEFT_CONTROL && key <= GFT_KEY_RIGHT_SUPER;
}

// A shortcut goes by the letter on its key, which depends on the layout.
static gft_key shortcut_of(const gft_input_event *event) {
    const char letter = event->text[0];
    return (gft_key)(letter >= 'a' && letter <= 'z' ? GFT_KEY_A + (letter - 'a') : event->key);
}

// A game that runs keeps its keys, and its mouse unless the panels are shown.
static bool takes(const gft_input_event *event) {
    const bool is_key = event->kind == GFT_INPUT_KEY || event->kind == GFT_INPUT_REPEAT;
    const gft_key shortcut = shortcut_of(event);
    if (is_key && event->key >= GFT_KEY_F1 && event->key <= GFT_KEY_F12) {
        return event->key == GFT_KEY_F10 || (editor->is_editing && event->key == GFT_KEY_F2);
    }
    if (editor->is_editing || !editor->has_panels) {
        return editor->is_editing;
    }
    return event->kind == GFT_INPUT_MOTION
               ? editor->drag.kind != EDITOR_DRAG_NONE || editor->lent_pointer
               : is_key &&
                     (event->key == GFT_MOUSE_LEFT ||
                      (editor->has_control &&
                       (shortcut == GFT_KEY_Z || shortcut == GFT_KEY_Y || shortcut == GFT_KEY_S)));
}

bool keys_intercept(const gft_input_event *event) {
    const bool is_taken = takes(event);
    if (event->kind == GFT_INPUT_KEY &&
        (event->key == GFT_KEY_LEFT_CONTROL || event->key == GFT_KEY_RIGHT_CONTROL)) {
        editor->has_control = event->amount > 0;
    }
    const bool is_watched =
        event->kind == GFT_INPUT_MOTION
            ? editor->has_panels
            : event->kind == GFT_INPUT_KEY && (event->amount == 0 || is_modifier(event->key));
    if ((is_taken || is_watched) && !gft_array_push(&editor->events, *event)) {
        gft_log_error("input is lost: out of memory");
    }
    return is_taken &&
           !(event->kind == GFT_INPUT_KEY && (event->amount == 0 || is_modifier(event->key)));
}

static void use_shortcut(gft_key key, bool is_repeat) {
    if (key == GFT_KEY_Z || key == GFT_KEY_Y) {
        request_plain(key == GFT_KEY_Y || editor_has_shift() ? "redo" : "undo", "{}");
    } else if (is_repeat) {
        return;
    } else if (key == GFT_KEY_S) {
        toolbar_keep_all();
    } else if (key == GFT_KEY_D) {
        request_for_selection("duplicate");
    } else if (key == GFT_KEY_A) {
        tree_select_all();
    }
}

static void use_key(gft_key key) {
    static const gft_key tool_keys[] = {GFT_KEY_Q, GFT_KEY_W, GFT_KEY_E, GFT_KEY_R};
    for (uint32_t tool = 0; tool < GFT_COUNT(tool_keys); tool++) {
        editor->tool = key == tool_keys[tool] ? (editor_tool)tool : editor->tool;
    }
    editor->is_local ^= key == GFT_KEY_T;
    editor->snaps ^= key == GFT_KEY_Y;
    if (key == GFT_KEY_F || key == GFT_KEY_NUM_PERIOD) {
        camera_frame(selection_bounds());
    } else if (key == GFT_KEY_DELETE || key == GFT_KEY_BACKSPACE) {
        request_for_selection("delete");
    } else if (key == GFT_KEY_F2) {
        tree_begin_renaming();
    } else if (key == GFT_KEY_PAGE_DOWN) {
        transforms_drop();
    } else if (key == GFT_KEY_ESCAPE) {
        selection_clear();
    }
}

static void use_event(const gft_input_event *event) {
    const bool is_press = event->kind == GFT_INPUT_KEY && event->amount > 0;
    if (event->kind == GFT_INPUT_KEY && event->key < GFT_PAD_A) {
        editor->down[event->key] = is_press;
    }
    editor->pointer = event->kind == GFT_INPUT_MOTION ? event->at : editor->pointer;
    if (is_press && event->key == GFT_KEY_F10 && editor_has_shift() &&
        !gft_frame->time()->editing) {
        editor->has_bar = true;
        editor->has_panels = !editor->has_panels;
    } else if (is_press && event->key == GFT_KEY_F10) {
        toolbar_switch_mode(editor_has_shift());
    } else if (!(editor->is_editing || editor->has_panels) || viewport_take(event) ||
               (editor->is_editing && camera_take(event)) || camera_is_flying()) {
        return;
    } else if ((is_press || event->kind == GFT_INPUT_REPEAT) && editor_has_control()) {
        use_shortcut(shortcut_of(event), !is_press);
    } else if (is_press) {
        use_key((gft_key)event->key);
    }
}

void keys_update(void) {
    for (uint32_t i = 0; i < editor->events.count; i++) {
        use_event(&editor->events.items[i]);
    }
    editor->events.count = 0;
}
