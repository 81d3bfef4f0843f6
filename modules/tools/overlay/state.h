// The overlay's data, and the calls that its files make to each other.
#ifndef OVERLAY_STATE_H
#define OVERLAY_STATE_H

#include <graft/graft.h>

GFT_ENUM(overlay_tab,
    OVERLAY_FRAMES, OVERLAY_MODULES, OVERLAY_RESOURCES, OVERLAY_MEMORY, OVERLAY_ENTITIES,
    OVERLAY_EVENTS, OVERLAY_LOG, OVERLAY_PANELS, OVERLAY_COMMANDS, OVERLAY_PHYSICS);

GFT_SETTINGS(overlay_settings, settings,
    (bool, open) help("It is open at the start"),
    (overlay_tab, tab) help("That it shows at the start"),
    (float, text_size, 15) help("In the desktop's units") range(1, INFINITY));

GFT_STRUCT(overlay_tree_row, (gft_entity, entity), (uint32_t, depth));

// One page of the roots, or of what a search finds. It is gathered over several frames if need be.
GFT_STRUCT(overlay_tree,
    (text(128), search),
    (array(uint32_t), pages), // the cursors at which those after the first begin
    (uint32_t, cursor),
    (bool, gathering),
    (bool, at_end),
    (bool, refreshing), // the previous results are shown until this search is complete
    (uint64_t, renew_at),
    (array(gft_entity), gathered),
    (array(gft_entity), top_level),
    (map(bool), opened),
    (array(overlay_tree_row), rows),
    (bool, reveal)); // the chosen entity is to be scrolled to

// A command that waits until the panels have been laid out. Its texts last for this frame only.
GFT_STRUCT(overlay_request, (foreign(const char), command), (foreign(const char), arguments),
    (bool, shows_reply));

GFT_STATE(overlay_state, overlay,
    (bool, open),
    (bool, took_pointer), // from a game that had it in relative mode
    (bool, out_of_memory), // while this frame's requests were being made
    (bool, clicked), // on the scene
    (overlay_tab, tab),
    (gft_rect, room),     // that is left for panels in this frame
    (text(1024), error), // about the last thing that the user tried
    (array(overlay_request), requests),
    (gft_vec2, pointer),
    (gft_entity, entity),
    (overlay_tree, tree),
    (gft_name, module),
    (gft_handle, resource),
    (text(128), path_filter),
    (bool, reveal_module),
    (bool, only_failures),
    (bool, only_warnings),
    (bool, by_module),
    (int, event),
    (uint64_t, line),
    (int, command),
    (text(512), arguments, "{}"),
    (text(2048), reply),
    (uint8_t, shift_keys), // a bit for each that is down
    (bool, wants_recording),
    (text(1024), notice),
    (float, notice_seconds), // for which it is still to be shown
    (uint8_t, hidden_bands), // how many of the furthest bands of wires are over the budget
    (bool, has_loop_start),
    (uint64_t, loop_start), // a frame that has been marked, for a loop that has no end yet
    (gft_entity, followed),
    (text(1024), taken_error),
    (uint64_t, picker),       // the field whose picker is open
    (text(128), picker_filter),
    (gft_vec4, picked_color), // its hue, saturation, value and alpha
    (uint64_t, unfolded),     // the struct that is shown though it has its defaults
    (uint64_t, turned),       // the rotation that is being dragged
    (fixed(float, 3), angles), // which it had before that
    (double, dragged),        // the last value that a drag gave, and next its first
    (double, drag_start));

// dock.c

#define OVERLAY_BAD gft_color_hex(0xff6b6b)
#define OVERLAY_WARNING gft_color_hex(0xf0b95c)
#define OVERLAY_GOOD gft_color_hex(0x5fd0a5)
#define OVERLAY_PLAIN (gft_ui->theme()->text)
#define OVERLAY_FAINT (gft_ui->theme()->faint)

// Converts from the desktop's units to the picture's pixels.
static inline float overlay_pixels(float units) {
    return units * (gft_window ? gft_window->density() : 1);
}

// Converts from multiples of the text size to whole pixels.
static inline float overlay_em(float count) {
    return gft_round(overlay_pixels(count * settings->text_size));
}

// Begins a panel. A `size` up to 1 is a share of the height that is left, and a larger one is in
// pixels. The last panel may have OVERLAY_FIT. Call gft_ui->end if it returns true.
#define OVERLAY_FIT 0.0f
bool overlay_begin(const char *name, float size);
// Begins a panel that is not in the column. Call gft_ui->end if it returns true.
bool overlay_begin_at(const char *name, gft_rect rect);
// Begins a table whose columns' widths are in multiples of the text's size.
gft_ui_rows overlay_table(const char *name, const gft_ui_column *columns, uint32_t column_count,
                          gft_ui_table table);
#define OVERLAY_TEXT_COLUMN(text, ems) \
    { .title = (text), .width = (ems) }
#define OVERLAY_NUMBER_COLUMN(text, ems) \
    { .title = (text), .width = (ems), .align = GFT_ALIGN_END }
#define OVERLAY_TABLE(name, columns, ...) \
    overlay_table(name, columns, GFT_COUNT(columns), (gft_ui_table){__VA_ARGS__})

GFT_PRINTF(2, 3) void overlay_print(gft_color color, const char *format, ...);
// Prints right-aligned, as overlay_bytes and overlay_milliseconds do.
GFT_PRINTF(2, 3) void overlay_number(gft_color color, const char *format, ...);
// Wrapped, in a fixed-width font.
void overlay_monospace(gft_color color, const char *text);
void overlay_heading(const char *text);
void overlay_bytes(uint64_t bytes);
void overlay_milliseconds(gft_color color, double microseconds);
void overlay_set_error(const gft_error *error);

// commands.c

// Formats a text that lasts until the frame ends.
GFT_PRINTF(1, 2) const char *overlay_format(const char *format, ...);
// The text as a JSON string, which lasts until the frame ends.
const char *overlay_quote(const char *text);
// Queues a command, whose reply then goes to the state's `reply`.
void overlay_queue_for_reply(const char *command, const char *arguments);
// Queues a command, with its arguments as JSON. Running it at once could free or move the values
// that the panels are showing.
GFT_PRINTF(2, 3) void overlay_queue(const char *command, const char *format, ...);
// Call before laying out the panels, since a frame that faulted leaves stale requests.
void overlay_clear_queue(void);
void overlay_run_queue(void);

// fields.c

// Which command applies an edit of a value. Its arguments are `arguments`, which ends where the
// edit's JSON goes, then that JSON, and then `closing`.
typedef struct overlay_target {
    const char *command;
    const char *arguments;
    const char *closing;
} overlay_target;

// Shows a value in rows of controls, and queues a command for each edit.
void overlay_edit(const overlay_target *target, const char *label, const gft_type *type,
                  const void *value);
// As overlay_edit for a struct, but with no row for the struct itself.
void overlay_edit_fields(const overlay_target *target, const gft_type *type, const void *value);
void overlay_show_fields(const gft_fields *given);
// As JSON, until the frame ends; NULL if it is longer than a text field holds.
const char *overlay_to_json(const gft_type *type, const void *value);
// An enum's constant as it is written in files. The text lasts until the frame ends.
const char *overlay_constant(const gft_type *type, const void *value);

// tree.c and picking.c

void overlay_show_tree(void);
// Selects the entity, and expands the tree down to it.
void overlay_select(gft_entity entity);
// What is drawn at this pixel, or null.
gft_entity overlay_pick(gft_vec2 pixel);
bool overlay_bounds(gft_entity entity, gft_box *bounds);
void overlay_outline(gft_entity entity, gft_color color);

// timeline.c and paths.c

// Shows the bar in the corner beside the column of panels, or in a narrow window as one of the
// Frames tab's.
void overlay_show_timeline(void);
// Keeps a recording if its key has been pressed, and shows where that is for a while.
void overlay_keep_recording(void);
void overlay_draw_paths(void);

// physics.c

// Draws whichever of shapes, contacts and joints have been chosen.
void overlay_draw_physics(void);

// The tabs.
void overlay_show_frames(void);
void overlay_show_memory(void);
void overlay_show_modules(void);
void overlay_show_resources(void);
void overlay_show_entities(void);
void overlay_show_events(void);
void overlay_show_log(void);
void overlay_show_panels(void);
void overlay_show_commands(void);
void overlay_show_physics(void);

#endif
