// Immediate-mode widgets: say in each frame what is on the screen, and learn what was done to it.
//
//     if (gft_ui->begin("pause", &(gft_ui_panel){.title = "Paused", .anchor = {0.5f, 0.5f},
//                                             .menu = true})) {
//         gft_ui->slider("Volume", &game->volume, 0, 1);
//         if (gft_ui->button("Resume")) { ... }
//         gft_ui->end();
//     }
//
// A widget is known from frame to frame by its label, within its panel, list and `push_id`. What
// follows "##" in a label is not shown. Input that a panel takes does not reach the game.
#ifndef GRAFT_UI_H
#define GRAFT_UI_H

#include <graft/draw.h>

enum {
    GFT_UI_MAX_COLUMNS = 16, // of a row or a table
    GFT_UI_MAX_DEPTH = 16,   // a panel, and the tables within each other in it
    GFT_UI_MAX_IDS = 64,     // that `push_id` has pushed at one time
    GFT_UI_MAX_TEXT = 1024,  // bytes of a text field or a control's label, with the zero
};

// The ui module's settings.
GFT_STRUCT(gft_ui_theme,
    (gft_color, panel, {0.012f, 0.015f, 0.024f, 0.96f}),
    (gft_color, well, {0.004f, 0.005f, 0.009f, 1}), // behind fields, lists and plots
    (gft_color, control, {0.04f, 0.05f, 0.08f, 1}),
    (gft_color, hover, {0.075f, 0.095f, 0.15f, 1}),
    (gft_color, accent, {0.06f, 0.26f, 0.72f, 1}),
    (gft_color, focus, {0.35f, 0.6f, 1, 1}),
    (gft_color, text, {0.82f, 0.85f, 0.9f, 1}),
    (gft_color, faint, {0.32f, 0.36f, 0.45f, 1}));

// Zero means the default.
typedef struct gft_ui_panel {
    uint32_t struct_size;
    const char *title;
    // This point of the panel lies on the same point of the screen, moved by `offset`: {0, 0} is
    // the top left, and {1, 1} the bottom right.
    gft_vec2 anchor;
    gft_vec2 offset;
    float width;     // 18 times `text_size`
    float height;    // what it holds, as far as the screen allows. What does not fit scrolls
    float text_size; // 18. All other sizes follow it
    gft_font font;
    gft_plane plane; // the canvas, without its scroll; or GFT_PLANE_WINDOW
    int layer;       // GFT_LAYER_UI. Within a layer, later panels are in front
    bool menu;       // it takes the arrows, Tab, Enter and Space, and a gamepad's directions and A
    bool bare;       // it has no background, and takes the mouse only on its controls
    bool tool;       // it is not the game's: it has its own focus, and its input is not recorded
} gft_ui_panel;
GFT_DESCRIPTOR(gft_ui_panel, tool);

typedef struct gft_ui_column {
    const char *title;
    float width;     // as for `row`
    gft_align align; // of the title
    GFT_SPARE(1);
} gft_ui_column;

// Zero means the default.
typedef struct gft_ui_table {
    uint32_t struct_size;
    const gft_ui_column *columns; // one with no title
    uint32_t column_count;
    uint32_t rows;
    uint32_t visible_rows; // as many as the rest of the panel holds
    int *selected;         // optional: a row, or -1, which a click and the arrows change
    bool follow_end;       // new rows scroll into view while the last one is in view
    bool reveal;           // the selected row scrolls into view
} gft_ui_table;
GFT_DESCRIPTOR(gft_ui_table, reveal);

// The rows that are in view: from `first` up to, not including, `end`.
typedef struct gft_ui_rows {
    uint32_t first;
    uint32_t end;
    bool chosen; // the selection was changed or confirmed
    GFT_SPARE(1);
} gft_ui_rows;

typedef enum gft_ui_edit {
    GFT_UI_UNCHANGED,
    GFT_UI_TYPED,
    GFT_UI_ENTERED, // by Enter, or by leaving the field. Escape puts the old text back instead
} gft_ui_edit;

// Main thread, once a frame: in `update`, or another hook from GFT_PHASE_UPDATE until the picture
// is drawn. Outside a panel the widgets do nothing. Texts are copied.
GFT_INTERFACE(ui, 1,
    // Call `end` if this returns true. `panel` may be NULL. Panels do not nest.
    (bool, begin, (const char *name, const gft_ui_panel *panel)),
    (void, end, (void)),

    // Widgets go below each other, but the next `count` go side by side. A width above 1 is in the
    // panel's units, one up to 1 is a fraction of the whole, and those that are 0 share the rest.
    // `widths` may be NULL.
    (void, row, (uint32_t count, const float *widths)),
    // Takes the next place, for a gap or for your own gft_draw calls. A height of 0 is a control's.
    (gft_rect, place, (float height)),
    (void, separator, (void)),
    // Tells apart widgets that have the same label, until `pop_id`.
    (void, push_id, (uint64_t id)),
    (void, pop_id, (void)),

    // On its own it wraps; in a row or a table it is cut off.
    (void, label, (const char *text)),
    // The same in a style, in which the font, the size and the colour default to the panel's.
    (void, text, (const char *text, const gft_text_style *style)),
    // These return true when they have been used.
    (bool, button, (const char *label)),
    // A button that stays lit while it is `selected`, for tabs and choices.
    (bool, option, (const char *label, bool selected)),
    (bool, checkbox, (const char *label, bool *value)),
    (bool, slider, (const char *label, float *value, float low, float high)),
    // Edits UTF-8 text of up to `capacity` bytes, its zero included, and GFT_UI_MAX_TEXT at most.
    (gft_ui_edit, text_field, (const char *label, char *text, size_t capacity)),
    (bool, list, (const char *name, const char *const *items, uint32_t count, int *selected,
                  uint32_t visible_rows)),
    // A scrolling table of any length. Make a widget for each cell of the rows that it returns,
    // then call `end_table`.
    (gft_ui_rows, begin_table, (const char *name, const gft_ui_table *table)),
    (void, end_table, (void)),
    // Oldest value first. If `low` equals `high`, the values set the range. A `height` of 0 is three
    // controls'.
    (void, plot, (const char *label, const float *values, uint32_t count, float low, float high,
                  float height)),
    // Filled from 0 to 1. A colour that is all zero is the theme's accent.
    (void, bar, (const char *label, float fraction, gft_color color)),

    (const gft_ui_theme *, theme, (void)),
    // Whether the pointer is on one of the game's panels, and whether a text field in one has the
    // keyboard.
    (bool, has_pointer, (void)),
    (bool, has_keyboard, (void)));

// A label from a format, of up to GFT_UI_MAX_TEXT bytes.
#define gft_ui_print(...) \
    do { \
        char gft_printed[GFT_UI_MAX_TEXT]; \
        (void)snprintf(gft_printed, sizeof gft_printed, __VA_ARGS__); \
        gft_ui->label(gft_printed); \
    } while (0)

#endif
