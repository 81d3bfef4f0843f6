// The editor's data, and the calls that its files make to each other. Each calls only those that
// are listed before it here. All changes to a level are commands of the inspect module.
#ifndef EDITOR_STATE_H
#define EDITOR_STATE_H

#include <graft/graft.h>

GFT_SETTINGS(editor_settings, settings,
    (bool, editing) help("The run begins in the editor"),
    (float, text_size, 15) help("In the desktop's units") range(1, INFINITY),
    (float, snap_metres, 0.5f) help("The step of a snapped move") range(0, INFINITY),
    (float, snap_pixels, 8) help("The step of a snapped move on a canvas") range(0, INFINITY),
    (float, snap_degrees, 15) help("The step of a snapped turn") range(0, 360),
    (float, snap_scale, 0.25f) help("The step of a snapped scale") range(0, INFINITY));

// The editor's own entities: its camera, and what it shows in the world, which cannot be picked.
GFT_TAG(editor_eye);
GFT_TAG(editor_guide);
GFT_TAG(editor_grid);

GFT_ENUM(editor_tool, EDITOR_SELECT, EDITOR_MOVE, EDITOR_TURN, EDITOR_SCALE);
GFT_ENUM(editor_tab, EDITOR_ENTITY, EDITOR_FILES, EDITOR_UNKEPT);

// A command that waits its turn. Its arguments are in the state's `request_texts`.
GFT_STRUCT(editor_request, (gft_name, command), (uint32_t, offset), (uint32_t, size));

// It circles `pivot` in 3D. On a canvas it pans and zooms.
GFT_STRUCT(editor_camera,
    (bool, is_placed),
    (bool, is_flat),
    (gft_vec3, pivot),
    (float, yaw),
    (float, pitch),
    (float, distance, 10),
    (gft_camera, lens),
    (gft_canvas_view, flat));

// The entry is how it is found again when it has been given another id.
GFT_STRUCT(editor_selected, (gft_entity, entity), (gft_scene_file, file), (uint32_t, number), (gft_name, name));

// What a drag in the view does.
GFT_ENUM(editor_drag_kind,
    EDITOR_DRAG_NONE,
    EDITOR_DRAG_PRESSED, // the button is down, and the pointer has not moved yet
    EDITOR_DRAG_BOX,
    EDITOR_DRAG_SURFACE,
    EDITOR_DRAG_AXIS,  // the gizmo's tool, along or about `axis`
    EDITOR_DRAG_PLANE, // a move across `axis`
    EDITOR_DRAG_WHOLE, // a scaling along all three
    EDITOR_DRAG_HANDLE);

GFT_STRUCT(editor_dragged,
    (gft_entity, entity),
    (gft_transform, start),
    (gft_transform, last), // that was set
    (gft_affine, parent)); // to the world

// A point that sizes a collider or a range. It slides along `direction`.
GFT_STRUCT(editor_handle,
    (gft_name, component),
    (gft_name, field),
    (int, part),        // of a collider's size, or -1 for a number
    (float, side),      // which of the box's two faces: 1 or -1
    (float, value),
    (float, offset),    // the box's, in that part
    (float, scale),     // world units for one of the field's
    (gft_vec3, at),
    (gft_vec3, direction));

GFT_STRUCT(editor_drag,
    (editor_drag_kind, kind),
    (int, axis),
    (gft_vec2, from), // in pixels
    (bool, has_moved),
    (gft_vec3, pivot),
    (fixed(gft_vec3, 3), axes),
    (gft_vec3, grip),  // the point of the world at which it began
    (gft_box, bounds), // of what is dragged, then
    (float, angle),    // so far, in radians
    (float, last_value), // the handle's, or the pointer's angle about the pivot
    (editor_handle, handle),
    (array(editor_dragged), entities));

GFT_STRUCT(editor_row,
    (gft_entity, entity), // null for a level's own row
    (gft_scene_file, file),
    (uint32_t, number),
    (uint32_t, depth),
    (uint64_t, key), // by its path, so that it stays open when it gets another id
    (bool, has_children));

GFT_STRUCT(editor_tree,
    (text(128), search),
    (array(editor_row), rows),
    (map(bool), opened),
    (uint64_t, built_for), // a hash of all that the rows depend on
    (uint32_t, toggles),
    (bool, reveals),       // the selection is to be opened and scrolled to
    (gft_entity, renaming),
    (bool, begins_renaming),
    (gft_entity, pressed), // the row on which the button went down
    (gft_vec2, pressed_at),
    (bool, is_dragging),
    (bool, selects_on_click),
    (uint32_t, anchor),    // the row from which Shift selects
    (uint64_t, clicked_at));

// What the browser offers: a file, or one of the basic entities.
GFT_STRUCT(editor_asset, (gft_name, path), (foreign(const gft_type), type), (gft_name, components), (float, lift));

GFT_STRUCT(editor_browser,
    (text(128), search),
    (uint32_t, kind),
    (bool, is_solid), // a model gets a collider
    (array(editor_asset), assets),
    (uint64_t, built_for),
    (editor_asset, carried),
    (gft_model, model), // that is carried
    (gft_entity, preview),
    (gft_vec2, pressed_at),
    (bool, is_carrying));

GFT_STATE(editor_state, editor,
    (bool, is_editing),
    (bool, has_bar),    // while the game plays
    (bool, has_panels), // while the game plays
    (bool, lent_pointer),
    (editor_tool, tool, EDITOR_MOVE),
    (bool, is_local),
    (bool, snaps, true),
    (editor_tab, tab),
    (gft_rect, room), // that the panels leave of the window

    (array(gft_input_event), events),
    (fixed(bool, GFT_PAD_A), down),
    (bool, has_control), // as the events arrive, which is before `down` follows them
    (gft_vec2, pointer),

    (array(editor_request), requests),
    (array(uint8_t), request_texts),
    (text(512), notice),
    (bool, is_bad_notice),
    (float, notice_seconds), // for which it is still to be shown
    (gft_name, shown_error),

    (editor_camera, camera),
    (gft_drawable, grid),
    (array(editor_selected), selection), // the last is the one whose fields are shown
    (map(bool), selected),
    (uint64_t, selection_version),
    (editor_drag, drag),
    (editor_tree, tree),
    (editor_browser, browser),

    (bool, adds_component),
    (text(128), component_filter),
    (bool, names_prefab),
    (bool, begins_naming),
    (text(128), prefab_name),
    (gft_handle, document), // the material or the tuning file that is shown
    (gft_name, module)); // or else the module whose settings are

#define EDITOR_SELECTION gft_color_hex(0xffa033)
#define EDITOR_BAD gft_color_hex(0xff6b6b)

// panels.c

// Converts from the desktop's units to the picture's pixels.
static inline float editor_pixels(float units) {
    return units * (gft_window ? gft_window->density() : 1);
}

// In pixels. It is smaller than the setting in a window that is too narrow for the bar's buttons.
static inline float editor_text_size(void) {
    enum { LEAST_WIDTH = 64 }; // in multiples of the text size
    return gft_min(editor_pixels(settings->text_size),
                   gft_max(gft_round(gft_draw->size(GFT_PLANE_WINDOW).x / LEAST_WIDTH), 6));
}

// Converts from multiples of the text size to whole pixels.
static inline float editor_em(float count) {
    return gft_round(count * editor_text_size());
}

// The unit vector along X, Y or Z.
static inline gft_vec3 editor_axis(int axis) {
    return gft_vec3_make((float)(axis == 0), (float)(axis == 1), (float)(axis == 2));
}

static inline bool editor_is_down(gft_key left, gft_key right) {
    return editor->down[left] || editor->down[right];
}

static inline bool editor_has_shift(void) {
    return editor_is_down(GFT_KEY_LEFT_SHIFT, GFT_KEY_RIGHT_SHIFT);
}

static inline bool editor_has_control(void) {
    return editor_is_down(GFT_KEY_LEFT_CONTROL, GFT_KEY_RIGHT_CONTROL) ||
           editor_is_down(GFT_KEY_LEFT_SUPER, GFT_KEY_RIGHT_SUPER);
}

// Whether a pointer that went down at `from` has moved far enough for a drag.
static inline bool editor_has_left(gft_vec2 from, gft_vec2 now) {
    return gft_vec2_length(gft_vec2_sub(now, from)) > editor_pixels(4);
}

// Call gft_ui->end if it returns true.
bool panel_begin(const char *name, gft_rect rect);
// Draws text within a rectangle of a panel, centred from top to bottom.
void panel_text(gft_rect rect, const char *text, gft_color color);
// Paints a row of a table as hovered or selected.
void panel_paint_row(gft_rect rect, bool is_hovered, bool is_selected);
// A text field that shows a hint while it is empty.
void panel_search(const char *hint, char *text, size_t capacity);
// Draws a label beside the pointer, over all panels.
void panel_tag_pointer(const char *text);
GFT_PRINTF(2, 3) void panel_notice(bool is_bad, const char *format, ...);

// projection.c

// How the world lies in the window in this frame.
typedef struct projection {
    gft_view view;
    bool is_flat;
} projection;

// Whether the world is a 2D game's.
bool projection_world_is_flat(void);
projection projection_now(void);
// False if it is behind the camera.
bool projection_to_pixel(const projection *seen, gft_vec3 point, gft_vec2 *pixel);
gft_ray projection_ray(const projection *seen, gft_vec2 pixel);
// The length in the world of one of the desktop's units, at that point.
float projection_unit(const projection *seen, gft_vec3 point);
// Each draws over the world and below the panels. `width` is in the desktop's units.
void projection_line(const projection *seen, gft_vec3 from, gft_vec3 to, gft_color color,
                     float width);
void projection_dot(gft_vec2 pixel, float size, float roundness, gft_color color);
void projection_pen(void);
// The point `center + x * cos(angle) + y * sin(angle)` at one of PROJECTION_SIDES angles.
enum { PROJECTION_SIDES = 48 };
gft_vec3 projection_on_circle(gft_vec3 center, gft_vec3 x, gft_vec3 y, int side);
void projection_circle(const projection *seen, gft_vec3 center, gft_vec3 x, gft_vec3 y,
                       gft_color color, float width);
// Where a ray meets a plane. False if it does not.
bool ray_meets_plane(const gft_ray *ray, gft_vec3 point, gft_vec3 normal, gft_vec3 *met);
// How far along a line its nearest point to a ray is. False if the two are parallel.
bool ray_passes_line(const gft_ray *ray, gft_vec3 point, gft_vec3 direction, float *along);

// selection.c

// The one whose fields are shown, or null.
gft_entity selection_last(void);
bool selection_has(gft_entity entity);
// Whether it or one of its ancestors is selected.
bool selection_covers(gft_entity entity);
void selection_clear(void);
void selection_add(gft_entity entity);
void selection_remove(gft_entity entity);
// Finds again those that have other ids, which after a restoration may be all.
void selection_follow(bool is_restored);
// The box in the world around the entity and its descendants; a point if none of them is drawn.
gft_box selection_bounds_of(gft_entity entity);
gft_box selection_bounds(void);
void selection_outline(void);
// The nearest surface on a ray that is not selected, or else the ground. On a canvas, the canvas.
// `hit` gets the entity, if any.
gft_vec3 selection_find_surface(const projection *seen, gft_ray ray, bool skips_selection,
                                gft_entity *hit);

// requests.c

// The arguments of a command, as they are written.
typedef struct request {
    const char *command;
    gft_json_text text;
    gft_json_writer *json; // within their object
} request;

void request_open(request *made, const char *command);
void request_entity(request *made, const char *key, gft_entity entity);
// Writes the selection as "entities".
void request_selection(request *made);
// Opens the object of one component within "components". The two are ended by request_send.
void request_component(request *made, const char *component);
// Queues it. `depth` is how many objects are still open within the arguments.
void request_send(request *made, uint32_t depth);
// Shows fields, in place of sending it. An edit of one sends it, with that as the value of `key`.
void request_show_fields(request *made, const char *key, uint32_t depth, gft_fields fields);
// Queues a command whose arguments are this JSON.
void request_plain(const char *command, const char *arguments);
void request_for_selection(const char *command);
void request_rename(gft_entity entity, const char *name);
void requests_run(void);

// guides.c

// The editor's own entity that has this tag, which is made if there is none. Null if memory ran
// out.
gft_entity guides_own_entity(const gft_type *const *tag, const char *name);
// Puts the grid on the ground about a point, for a view from this distance.
void guides_place_grid(gft_vec3 about, float distance, bool is_shown);
void guides_draw_canvas(void);

// camera.c

// Makes the editor's camera if need be, and puts it in its place. It also flies.
// Call it once the level's transforms are up to date.
void camera_place(void);
void camera_update(void);
// Whether the event has moved it.
bool camera_take(const gft_input_event *event);
bool camera_is_flying(void);
void camera_frame(gft_box box);

// icons.c

void icons_draw(const projection *seen);
// The entity whose icon is at the pixel, or null.
gft_entity icons_pick(const projection *seen, gft_vec2 pixel);

// snapping.c

// Ctrl turns it the other way while it is held.
bool snap_is_on(void);
// The nearest multiple of a step, as its decimal digits would give it.
float snap_to(float value, float step);
// The step for a length: the grid's, or else a round one of about a pixel.
float snap_length_step(const projection *seen, gft_vec3 at);

// handles.c

void handles_draw(const projection *seen);
// Begins a drag if there is a handle at the pixel.
bool handles_grab(const projection *seen, gft_vec2 pixel);
// With `cancels`, it goes back to where it began.
void handles_drag(const projection *seen, gft_vec2 pixel, bool cancels);

// transforms.c

// Lists the selected entities that have a transform and no selected ancestor, for a drag.
void transforms_begin(void);
// Where the gizmo is, and its axes. False if nothing that is selected has a transform.
bool transforms_find_pivot(const projection *seen, gft_vec3 *pivot, gft_vec3 axes[3]);
// Each sets the listed entities to what it makes of how they began.
void transforms_move(gft_vec3 shift);
void transforms_turn(gft_vec3 axis, float radians);
void transforms_scale(gft_vec3 factors);
void transforms_cancel(void);
// Lets each selected entity down on to what is below it.
void transforms_drop(void);

// gizmo.c

void gizmo_draw(const projection *seen);
// Begins a drag if a part of the gizmo is at the pixel.
bool gizmo_grab(const projection *seen, gft_vec2 pixel);
// Begins a drag of the selection over the surfaces of the world.
void gizmo_grab_surface(const projection *seen, gft_vec2 pixel);
void gizmo_drag(const projection *seen, gft_vec2 pixel);

// viewport.c

// Whether it has used the event.
bool viewport_take(const gft_input_event *event);
void viewport_update(void);
// Call it once the frame's world transforms are known.
void viewport_draw(void);

// The panels: tree.c, documents.c, browser.c, properties.c and toolbar.c

void tree_show(gft_rect rect);
void tree_begin_renaming(void);
void tree_select_all(void);
// Shows the fields of a material or a tuning file.
void documents_choose(gft_name path);
void documents_show(void);
void documents_show_unkept(void);
void browser_show(gft_rect rect);
void properties_show(gft_rect rect);
// Shows the bar, the line of help and the panels, and sets `room`.
void toolbar_show(void);
// Asks to play if the level is being edited, and the other way round.
void toolbar_switch_mode(bool resumes);
void toolbar_keep_all(void);

// keys.c

// The tool's interceptor of input.
bool keys_intercept(const gft_input_event *event);
// Acts on the events that it has taken.
void keys_update(void);

#endif
