// What the left button does in the view of the world, and what the editor draws there.
#include "state.h"

// The top of the instance of a prefab that the entity is a part of, or else the entity.
static gft_entity whole_of(gft_entity entity) {
    gft_scene_origin origin;
    gft_scene_entry entry;
    if (!gft_scene_files->origin(entity, &origin) ||
        !gft_scene_files->entry(origin.file, origin.number, &entry)) {
        return entity;
    }
    return gft_scene_files->entity(
        &origin, origin.is_instance
                     ? 1
                     : origin.number - (entry.prefab_number ? entry.prefab_number - 1 : 0));
}

static gft_entity pick(const projection *seen, gft_vec2 pixel) {
    const gft_entity icon = icons_pick(seen, pixel);
    const gft_entity drawn = gft_is_null(icon) ? gft_overlay->pick(pixel) : icon;
    return gft_read(drawn, editor_guide) ? (gft_entity){0} : drawn;
}

// A click selects a prefab's instance as a whole, and another the part of it.
static void click(const projection *seen, gft_vec2 pixel) {
    const gft_entity part = pick(seen, pixel), whole = whole_of(part);
    const bool adds = editor_has_shift() || editor_has_control();
    const gft_entity chosen =
        !adds && editor->selection.count == 1 && selection_has(whole) ? part : whole;
    if (!adds) {
        selection_clear();
    }
    (selection_has(chosen) ? selection_remove : selection_add)(chosen);
    editor->tree.reveals = true;
    editor->tab = gft_is_null(chosen) ? editor->tab : EDITOR_ENTITY;
}

static gft_rect box_to(gft_vec2 pixel) {
    const gft_vec2 from = editor->drag.from;
    return (gft_rect){gft_min(from.x, pixel.x), gft_min(from.y, pixel.y), gft_abs(pixel.x - from.x),
                      gft_abs(pixel.y - from.y)};
}

// It takes what has its middle in the box. A group is selected in the tree, or by its icon.
static void select_in_box(const projection *seen, gft_rect box) {
    gft_scene_origin level;
    gft_scene_entry entry;
    if (!editor_has_shift() && !editor_has_control()) {
        selection_clear();
    }
    for (uint32_t i = 0; gft_scene_files->level_at(i, &level); i++) {
        for (uint32_t number = 1; gft_scene_files->entry(level.file, number, &entry); number++) {
            const gft_entity entity = gft_scene_files->entity(&level, number);
            gft_box own;
            gft_vec2 at;
            const bool is_thing = entry.prefab_number == 1 || gft_overlay->bounds(entity, &own) ||
                                  gft_is_null(gft_scene->next_child(entity, (gft_entity){0}));
            if (entry.prefab_number <= 1 && is_thing && gft_read(entity, gft_transform) &&
                projection_to_pixel(seen, gft_box_center(selection_bounds_of(entity)), &at) &&
                gft_rect_contains(box, at)) {
                selection_add(entity);
            }
        }
    }
    editor->tab = EDITOR_ENTITY;
}

static bool changes_entities(void) {
    return editor->drag.kind >= EDITOR_DRAG_SURFACE;
}

static void follow_pointer(const projection *seen) {
    editor_drag *drag = &editor->drag;
    drag->has_moved |= editor_has_left(drag->from, editor->pointer);
    if (!drag->has_moved) {
        return;
    }
    if (drag->kind == EDITOR_DRAG_PRESSED && editor->tool == EDITOR_MOVE &&
        selection_covers(pick(seen, drag->from))) {
        gizmo_grab_surface(seen, drag->from);
    } else if (drag->kind == EDITOR_DRAG_PRESSED) {
        drag->kind = EDITOR_DRAG_BOX;
    }
    if (changes_entities()) {
        gft_inspect->join_edits();
    }
    if (drag->kind == EDITOR_DRAG_HANDLE) {
        handles_drag(seen, editor->pointer, false);
    } else if (changes_entities()) {
        gizmo_drag(seen, editor->pointer);
    }
}

static void press(const projection *seen) {
    editor->drag.from = editor->pointer;
    editor->drag.has_moved = false;
    if (!handles_grab(seen, editor->pointer) && !gizmo_grab(seen, editor->pointer)) {
        editor->drag.kind = EDITOR_DRAG_PRESSED;
    }
}

static void release(const projection *seen) {
    follow_pointer(seen);
    if (editor->drag.kind == EDITOR_DRAG_BOX) {
        select_in_box(seen, box_to(editor->pointer));
    } else if (!editor->drag.has_moved && editor->drag.kind != EDITOR_DRAG_HANDLE) {
        click(seen, editor->pointer);
    }
    editor->drag.kind = EDITOR_DRAG_NONE;
}

static void cancel(const projection *seen) {
    if (changes_entities()) {
        gft_inspect->join_edits();
    }
    if (editor->drag.kind == EDITOR_DRAG_HANDLE) {
        handles_drag(seen, editor->pointer, true);
    } else if (changes_entities()) {
        transforms_cancel();
    }
    editor->drag.kind = EDITOR_DRAG_NONE;
}

bool viewport_take(const gft_input_event *event) {
    const bool is_dragging = editor->drag.kind != EDITOR_DRAG_NONE, is_press = event->amount > 0;
    if (event->kind != GFT_INPUT_KEY) {
        return is_dragging && event->kind == GFT_INPUT_MOTION;
    }
    const projection seen = projection_now();
    if (event->key == GFT_MOUSE_LEFT && is_press &&
        !editor_is_down(GFT_KEY_LEFT_ALT, GFT_KEY_RIGHT_ALT)) {
        press(&seen);
    } else if (event->key == GFT_MOUSE_LEFT && !is_press && is_dragging) {
        release(&seen);
    } else if (is_dragging && is_press &&
               (event->key == GFT_KEY_ESCAPE || event->key == GFT_MOUSE_RIGHT)) {
        cancel(&seen);
    } else {
        return is_dragging;
    }
    return true;
}

void viewport_update(void) {
    const projection seen = projection_now();
    if (editor->drag.kind != EDITOR_DRAG_NONE) {
        follow_pointer(&seen);
    }
}

void viewport_draw(void) {
    const projection seen = projection_now();
    if (editor->is_editing && seen.is_flat) {
        guides_draw_canvas();
    }
    selection_outline();
    icons_draw(&seen);
    handles_draw(&seen);
    gizmo_draw(&seen);
    if (editor->drag.kind == EDITOR_DRAG_BOX) {
        projection_pen();
        gft_draw->rect(box_to(editor->pointer), (gft_color){0.35f, 0.6f, 1, 0.15f}, 0);
        gft_draw->outline(box_to(editor->pointer), gft_ui->theme()->focus, 0, editor_pixels(1));
    }
}
