// Immediate-mode widgets: say in each frame what is on the screen, and learn what was done to it.
//
//     if (gft_ui->begin("pause", &(gft_ui_panel){.title = "Paused", .anchor = {0.5f, 0.5f},
//                                             .menu = true})) {
//         gft_ui->slider("Volume", &game->volume, 0, 1);
//         if (gft_ui->button("Resume")) { ... }
//         gft_ui->end();
//     }
//
// A widget is identified from frame to frame by its label, within its panel, list and `push_id`.
// What follows "##" in a label is not shown. Input that a panel takes does not reach the game.
#ifndef GRAFT_UI_H
#define GRAFT_UI_H

#include <graft/draw.h>

// The UI's limits. Nesting or columns beyond them are errors in the log.
enum {
    GFT_UI_MAX_COLUMNS = 16, // of a row or a table
    GFT_UI_MAX_DEPTH = 16,   // a panel, and the tables within each other in it
    GFT_UI_MAX_IDS = 64,     // that `push_id` has pushed at one time
    GFT_UI_MAX_TEXT = 1024,  // bytes of a text field or a control's label, with the zero
};

// The colours of the UI, which are the ui module's settings.
GFT_STRUCT(gft_ui_theme,
    (gft_color, panel, {0.012f, 0.015f, 0.024f, 0.96f}) help("A panel's background"),
    (gft_color, well, {0.004f, 0.005f, 0.009f, 1}) help("Behind fields, lists and plots"),
    (gft_color, control, {0.04f, 0.05f, 0.08f, 1}) help("Buttons and sliders at rest"),
    (gft_color, hover, {0.075f, 0.095f, 0.15f, 1}) help("A control under the pointer"),
    (gft_color, accent, {0.06f, 0.26f, 0.72f, 1}) help("What is selected, pressed or filled"),
    (gft_color, focus, {0.35f, 0.6f, 1, 1}) help("The focus outline, the caret and curves"),
    (gft_color, text, {0.82f, 0.85f, 0.9f, 1}) help("Of ordinary text"),
    (gft_color, faint, {0.32f, 0.36f, 0.45f, 1}) help("Less important text"));

// Describes a panel for gft_ui->begin. A field that is zero takes its default.
typedef struct gft_ui_panel {
    uint32_t struct_size;
    const char *title;
    // This point of the panel lies on the same point of the screen, moved by `offset`: {0, 0} is
    // the top left, and {1, 1} the bottom right.
    gft_vec2 anchor;
    gft_vec2 offset;
    float width;     // 0 is 18 times `text_size`
    float height;    // 0 fits the content, as far as the screen allows. The rest scrolls
    float text_size; // 0 is 18. All other sizes follow it
    gft_font font;
    gft_plane plane; // GFT_PLANE_WINDOW, or else it is on GFT_PLANE_FIXED
    int layer;       // 0 is GFT_LAYER_UI. Within a layer, later panels are in front
    bool menu;       // it takes the arrows, Tab, Enter and Space, and a gamepad's directions and A
    bool bare;       // it has no background, and takes the mouse only on its controls
    bool tool;       // it belongs to a tool: it has its own focus, and its input is not recorded
} gft_ui_panel;
GFT_DESCRIPTOR(gft_ui_panel, tool);

// One column of a gft_ui_table. If no column has a title, the table has no header.
typedef struct gft_ui_column {
    const char *title;
    float width;     // above 1, in units; up to 1, a fraction; 0 shares what is left
    gft_align align; // of the title
    GFT_SPARE(1);
} gft_ui_column;

// Describes a table for gft_ui->begin_table. A field that is zero takes its default.
typedef struct gft_ui_table {
    uint32_t struct_size;
    const gft_ui_column *columns; // NULL is one column with no title
    uint32_t column_count;
    uint32_t rows;         // how many there are in all
    uint32_t visible_rows; // 0 is as many as the rest of the panel holds
    int *selected;         // optional: a row, or -1, which a click and the arrows change
    bool follow_end;       // new rows scroll into view while the last one is in view
    bool reveal;           // the selected row scrolls into view
} gft_ui_table;
GFT_DESCRIPTOR(gft_ui_table, reveal);

// The rows of a table that are in view: from `first` up to, not including, `end`.
typedef struct gft_ui_rows {
    uint32_t first;
    uint32_t end;
    bool chosen; // the selection was changed or confirmed
    GFT_SPARE(1);
} gft_ui_rows;

// What the user did to a text field in this frame.
typedef enum gft_ui_edit {
    GFT_UI_UNCHANGED,
    GFT_UI_TYPED,   // the text has changed, and is not entered yet
    GFT_UI_ENTERED, // by Enter, or by leaving the field. Escape puts the old text back instead
} gft_ui_edit;

// What the pointer did to a control of your own, from gft_ui->area.
typedef struct gft_ui_touch {
    gft_vec2 pointer; // on the panel's plane
    bool under;       // the pointer is over it, also in a drag that began elsewhere
    bool pressed;     // the button has just gone down on it
    bool held;        // the button went down on it, and is still down or has only just come up
    bool clicked;     // the button has just come up on it again
    GFT_SPARE(1);
} gft_ui_touch;

// A drag across a gft_ui->number_field.
typedef struct gft_ui_drag {
    bool active;
    bool began;     // in this frame
    float distance; // to the right of where the button went down, in the panel's units
    GFT_SPARE(1);
} gft_ui_drag;

// The pointer as tools' panels have it, from gft_ui->tool_pointer.
typedef struct gft_ui_pointer {
    gft_vec2 at; // in the window's pixels
    bool on_panel;
    bool is_down; // the left button went down on a panel, and has not come up
    GFT_SPARE(1);
} gft_ui_pointer;

// Immediate-mode widgets. Make each panel once a frame, in `update` or another hook from
// GFT_PHASE_UPDATE until the picture is drawn. Outside a panel, widgets do nothing and log an
// error. No text is kept beyond its call.
GFT_INTERFACE(ui, 1,
    // Opens a panel, which `name` identifies from frame to frame. Call `end` if this returns true.
    // `panel` may be NULL, and panels do not nest. Main thread, from GFT_PHASE_UPDATE until the
    // picture is drawn; in an earlier phase it returns false, with an error in the log.
    (bool, begin, (const char *name, const gft_ui_panel *panel)),
    // Closes the panel that `begin` opened. Main thread.
    (void, end, (void)),

    // Puts the next `count` widgets side by side, instead of below each other. A width above 1 is
    // in the panel's units, one up to 1 is a fraction of the whole, and those that are 0 share the
    // rest. `widths` may be NULL. Main thread, within a panel.
    (void, row, (uint32_t count, const float *widths)),
    // Takes the next widget's rectangle, for a gap or for your own gft_draw calls. A height of 0 is
    // that of a control. Main thread, within a panel.
    (gft_rect, place, (float height)),
    // Shows a horizontal line. Main thread, within a panel.
    (void, separator, (void)),
    // Mixes `id` into the identity of the widgets that follow, until `pop_id`, to tell apart those
    // that have the same label. Main thread, within a panel.
    (void, push_id, (uint64_t id)),
    // Undoes the latest `push_id`. Main thread, within a panel.
    (void, pop_id, (void)),

    // Shows text. On its own line it wraps, and in a row or a table it is cut off. Main thread,
    // within a panel.
    (void, label, (const char *text)),
    // Shows text in a style, which may be NULL, and whose font, size and colour default to the
    // panel's. On its own line it wraps, and in a row or a table it is cut off. Main thread, within
    // a panel.
    (void, text, (const char *text, const gft_text_style *style)),
    // Shows a button, and returns true in the frame in which it is clicked or confirmed. Main
    // thread, within a panel.
    (bool, button, (const char *label)),
    // Shows a button that stays lit while it is `selected`, for tabs and choices. Returns true in
    // the frame in which it is clicked or confirmed. Main thread, within a panel.
    (bool, option, (const char *label, bool selected)),
    // Shows a checkbox for `*value`, and returns true if it has just toggled that. Main thread,
    // within a panel.
    (bool, checkbox, (const char *label, bool *value)),
    // Shows a slider for `*value`, from `low` to `high`, and returns true if it has just changed
    // that. Main thread, within a panel.
    (bool, slider, (const char *label, float *value, float low, float high)),
    // Shows a field that edits UTF-8 `text` in place. It holds up to `capacity` bytes, its zero
    // included, and GFT_UI_MAX_TEXT at most. Main thread, within a panel.
    (gft_ui_edit, text_field, (const char *label, char *text, size_t capacity)),
    // Shows a scrolling list of texts. `selected` is optional, and holds a row or -1. With 0 for
    // `visible_rows`, the list fills the rest of the panel. Returns true if the selection has just
    // been changed or confirmed. Main thread, within a panel.
    (bool, list, (const char *name, const char *const *items, uint32_t count, int *selected,
                  uint32_t visible_rows)),
    // Opens a scrolling table of any length, and returns the rows that are in view. Make a widget
    // for each cell of those, and then call `end_table`, even if there are none. Main thread,
    // within a panel.
    (gft_ui_rows, begin_table, (const char *name, const gft_ui_table *table)),
    // Closes the table that the latest `begin_table` opened. Main thread.
    (void, end_table, (void)),
    // Shows a graph of the values, the oldest first. If `low` equals `high`, the values set the
    // range. A `height` of 0 is that of three controls. Main thread, within a panel.
    (void, plot, (const char *label, const float *values, uint32_t count, float low, float high,
                  float height)),
    // Shows a progress bar that is filled to `fraction`, from 0 to 1. A colour that is all zero is
    // the theme's accent. Main thread, within a panel.
    (void, bar, (const char *label, float fraction, gft_color color)),

    // The UI's colours, which belong to the module. Do not keep the pointer beyond the frame. Main
    // thread.
    (const gft_ui_theme *, theme, (void)),
    // Whether the pointer is on one of the game's panels, or in a drag that began on one. Main
    // thread.
    (bool, has_pointer, (void)),
    // Whether a text field in one of the game's panels has the keyboard. Main thread.
    (bool, has_keyboard, (void)),

    // Makes a rectangle, as from `place`, a control that you draw yourself. Main thread, within a
    // panel.
    (gft_ui_touch, area, (const char *name, gft_rect rect)),
    // Shows a text field for a number. A click selects all its text, and a drag sideways is written
    // to `drag`. Main thread, within a panel.
    (gft_ui_edit, number_field, (const char *label, char *text, size_t capacity, gft_ui_drag *drag)),
    // Gives the keyboard to the text field of this label that follows, with all its text selected.
    // Main thread, within a panel.
    (void, focus_field, (const char *label)),
    // Where the pointer is for tools, as for a drag out of a panel. Main thread.
    (gft_ui_pointer, tool_pointer, (void)));

// Shows a label from a printf format, cut to GFT_UI_MAX_TEXT bytes. Main thread, within a panel.
#define gft_ui_print(...) \
    do { \
        char gft_printed[GFT_UI_MAX_TEXT]; \
        (void)snprintf(gft_printed, sizeof gft_printed, __VA_ARGS__); \
        gft_ui->label(gft_printed); \
    } while (0)

#endif
