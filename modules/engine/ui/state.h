// The ui module's lasting state, and what its files share. From the bottom up, the layers are
// paint.c, layout.c, focus.c, and then the input queue, the panels and the widgets.
#ifndef UI_STATE_H
#define UI_STATE_H

#include <graft/array.h>
#include <graft/capture.h>
#include <graft/frame.h>
#include <graft/hash.h>
#include <graft/input.h>
#include <graft/map.h>
#include <graft/module.h>
#include <graft/types.h>
#include <graft/ui.h>

// The calling module's, one for each region, and those that are pushed.
enum { UI_IDS = 1 + GFT_UI_MAX_DEPTH + GFT_UI_MAX_IDS };

// What a key or a click means. A frame consumes one action, and any edits that came before it.
GFT_ENUM(ui_action,
    UI_NOTHING, UI_LEFT, UI_RIGHT, UI_UP, UI_DOWN, UI_NEXT, UI_PREVIOUS, UI_CONFIRM, UI_CANCEL,
    UI_PRESS, UI_RELEASE,
    // The edits, for a text field.
    UI_TYPE, UI_ERASE_BEFORE, UI_ERASE_AFTER, UI_CARET_LEFT, UI_CARET_RIGHT, UI_CARET_HOME,
    UI_CARET_END, UI_SELECT_ALL, UI_LETTER_UP, UI_LETTER_DOWN, UI_LETTER_ADD);

GFT_STRUCT(ui_input, (ui_action, action), (gft_vec2, pointer), (text(32), text));

// The rectangles of panels and controls are in the window's pixels.
GFT_STRUCT(ui_panel, (uint64_t, id), (gft_rect, rect), (int, layer), (bool, menu), (bool, bare));
GFT_STRUCT(ui_control,
    (uint64_t, id),
    (uint64_t, panel),
    (gft_rect, rect),
    (gft_rect, visible),
    (uint32_t, captured_actions)); // a bit for each ui_action that it handles when focused

GFT_STRUCT(ui_screen, (array(ui_panel), panels), (array(ui_control), controls));

// What is remembered of a panel or a table.
GFT_STRUCT(ui_scroll, (uint64_t, id), (uint64_t, frame), (double, offset), (double, content));

// A panel or a table that is being filled.
GFT_STRUCT(ui_region,
    (uint32_t, scroll), // among `scrolls`
    (gft_rect, view),   // where its content is seen
    (gft_rect, clip),
    (float, top),       // of its content
    (float, y),         // of the next line
    (float, indent),    // from the view's sides
    (float, bar),       // the room that a scroll bar takes
    (float, row_height), // of a table's rows, which repeat; otherwise 0
    (fixed(float, GFT_UI_MAX_COLUMNS), widths),
    (uint32_t, cells),
    (uint32_t, cell),
    (float, cell_x),
    (float, tallest),
    (uint64_t, row), // of a table: the one being filled
    (uint32_t, id_depth),
    (uint32_t, excess_ids),     // `push_id` calls past the limit, yet to be popped
    (uint32_t, excess_tables)); // tables past the limit, yet to be ended

GFT_STRUCT(ui_editor,
    (uint64_t, id), // of the field that has the keyboard
    (bool, seen),   // in this frame
    (bool, all_selected),
    (uint32_t, caret),
    (float, shift), // how far the text is scrolled
    (text(GFT_UI_MAX_TEXT), text),
    (text(GFT_UI_MAX_TEXT), original));

// The game and the tools each have a context, so that using a tool changes nothing for the game.
GFT_STRUCT(ui_context,
    (ui_screen, shown), // by the last frame; input is tested against it
    (ui_screen, next),
    (array(ui_scroll), scrolls),
    // Input as it arrives.
    (array(ui_input), queue),
    (array(gft_input_event), menu_keys), // that a menu has kept from the game in this frame
    (gft_vec2, latest_pointer),
    (float, pending_wheel),
    (bool, dragging), // the left button went down on a panel
    (fixed(bool, GFT_KEY_COUNT), down),
    (int, repeating), // a gamepad's key, which does not repeat by itself
    (float, repeat_in),
    // Input for this frame.
    (uint32_t, consumed), // how many at the front of `queue` this frame takes
    (ui_action, action),
    (gft_vec2, pointer),
    (bool, pointer_moved),
    (bool, button_down),
    (bool, focus_moved),
    (bool, wants_all_selected), // in the field that `wants_keyboard`
    (uint64_t, wanted_label),   // a hash: the next field with that label gets the keyboard
    (float, wheel),
    (uint64_t, hovered_panel),
    (uint64_t, focus),
    (uint64_t, active), // the control on which the button went down
    (float, grab_offset),
    (bool, has_dragged), // across the number field that is `active`
    (ui_editor, editor),
    (uint64_t, wants_keyboard), // a field that gets it as soon as the last one has let go
    // The panel that is being filled.
    (ui_panel, panel),
    (gft_rect, frame), // its rectangle on its plane
    (gft_plane, plane),
    (int, layer),
    (gft_font, font),
    (float, text_size),
    (bool, fits_content),
    (bool, hidden), // it is only being measured
    (gft_vec2, local_pointer),
    (fixed(ui_region, GFT_UI_MAX_DEPTH), regions),
    (uint32_t, depth),
    (fixed(uint64_t, UI_IDS), ids),
    (uint32_t, id_depth),
    // The caller's pen, which `end` restores.
    (gft_plane, outer_plane),
    (int, outer_layer),
    (bool, outer_clipped),
    (gft_rect, outer_clip),
    (uint64_t, focus_seen)); // the last control to have had
                                                               // the focus in this frame

GFT_STATE(ui_state, contexts, (ui_context, game), (ui_context, tools), (bool, for_tools),
    (ui_context, held_game), (bool, is_game_held), // the game's context, as a held frame began
    (bool, was_typing), (map(bool), misuses)); // by the hash of the module and its mistake

// The current context: the tools' within a tool's panel or while it takes input, else the game's.
#define ui (contexts->for_tools ? &contexts->tools : &contexts->game)

GFT_SETTINGS_OF(gft_ui_theme, theme);

// A size, as a multiple of the text's, in whole units.
static inline float ui_em(float multiple) {
    return gft_round(ui->text_size * multiple);
}
#define UI_CONTROL_HEIGHT ui_em(1.6f)
#define UI_GAP ui_em(0.3f)
#define UI_RADIUS ui_em(0.25f)

// capture.c
void ui_attach_capture(void);
// The game's RENDER hooks may make panels while it is held. What they change between these two
// calls is undone.
void ui_hold_game(void);
void ui_release_game(void);

// input_queue.c
bool ui_take_event(const gft_input_event *event);
void ui_begin_input(void);
void ui_end_input(void);
// Call once `shown` is this frame's. Keys that were taken for a menu which turns out to have closed
// reach the game in the next frame.
void ui_return_keys(void);
// The frontmost of the shown panels that takes the pointer there, or 0.
uint64_t ui_panel_at(gft_vec2 point);

// focus.c
typedef struct ui_interaction {
    bool hovered;
    bool held; // the button went down on it, and is still down or has only just come up
    bool used; // clicked, or confirmed
    bool focused;
} ui_interaction;

uint64_t ui_id(const char *label);
const ui_panel *ui_front_menu(void);
void ui_move_focus(void);
// Makes the rectangle a control. `captured_actions` is as in ui_control.
ui_interaction ui_interact(uint64_t id, gft_rect rect, uint32_t captured_actions);
gft_rect ui_to_window(gft_rect rect);

// layout.c
static inline ui_region *ui_current(void) {
    return &ui->regions[ui->depth - 1];
}
ui_scroll *ui_scroll_of(uint64_t id);
// There must be fewer than GFT_UI_MAX_DEPTH open.
void ui_open_region(const ui_scroll *scroll, gft_rect view, float indent);
// `content` is its whole height.
void ui_close_region(double content);
bool ui_hovers(gft_rect rect);
// Scrolls the open regions so that the rectangle comes into view.
void ui_reveal(gft_rect rect);
void ui_row(uint32_t count, const float *widths);
void ui_end_row(void);
gft_rect ui_place(float height);
// What the next widget will get, if it is alone on its line.
float ui_line_width(void);
void ui_push_id(uint64_t id);
void ui_pop_id(void);
// Reports a mistake in the calls, once for each module that makes it.
void ui_report_misuse(const char *mistake);
// Whether there is a panel to put a widget in. If not, the misuse is reported.
bool ui_in_panel(void);

// panels.c
bool ui_begin(const char *name, const gft_ui_panel *panel);
void ui_end(void);

// paint.c
void ui_set_clip(gft_rect clip);
gft_text_style ui_style(const gft_text_style *given);
// The part of the label that is shown, centred from top to bottom and cut off at the sides.
void ui_paint_label(const char *label, gft_rect rect, gft_align align, gft_color color);
void ui_paint_line(const char *text, gft_rect rect, gft_text_style style);
void ui_paint_control(gft_rect rect, gft_color color, ui_interaction interaction);
// Draws the label, if any shows, in the left part of the rectangle, and returns the rest.
gft_rect ui_paint_caption(const char *label, gft_rect rect);
gft_rect ui_inset(gft_rect rect, float x, float y);

// These are gft_ui's.
void ui_separator(void);
void ui_label(const char *text);
void ui_text(const char *text, const gft_text_style *given);
bool ui_button(const char *label);
bool ui_option(const char *label, bool selected);
bool ui_checkbox(const char *label, bool *value);
bool ui_slider(const char *label, float *value, float low, float high);
gft_ui_edit ui_text_field(const char *label, char *text, size_t capacity);
gft_ui_edit ui_number_field(const char *label, char *text, size_t capacity, gft_ui_drag *drag);
void ui_focus_field(const char *label);
gft_ui_touch ui_area(const char *name, gft_rect rect);
bool ui_list(const char *name, const char *const *items, uint32_t count, int *selected,
             uint32_t visible_rows);
gft_ui_rows ui_begin_table(const char *name, const gft_ui_table *given);
void ui_end_table(void);
void ui_plot(const char *label, const float *values, uint32_t count, float low, float high,
             float height);
void ui_bar(const char *label, float fraction, gft_color color);

#endif
