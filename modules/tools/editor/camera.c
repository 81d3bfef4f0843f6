// The free camera: it orbits, flies and pans in 3D, and pans and zooms on a canvas.
#include "state.h"

#include <limits.h>

#define DEGREES_A_UNIT 0.3f
#define ZOOM_A_NOTCH 1.15f

static editor_camera *camera(void) {
    return &editor->camera;
}

static gft_quat orientation(void) {
    return gft_quat_from_euler(gft_radians(camera()->pitch), gft_radians(camera()->yaw), 0);
}

static gft_vec3 eye(void) {
    return gft_vec3_add_scaled(camera()->pivot, gft_quat_rotate(orientation(), GFT_FORWARD),
                               -camera()->distance);
}

static gft_vec2 middle_of_room(void) {
    return gft_vec2_make(editor->room.x + editor->room.width / 2,
                         editor->room.y + editor->room.height / 2);
}

static void zoom_flat(float factor, gft_vec2 about) {
    gft_canvas_view *flat = &camera()->flat;
    factor = gft_clamp(flat->zoom * factor, 1.0f / 256, 256) / flat->zoom;
    flat->zoom *= factor;
    flat->pan = gft_vec2_add(about, gft_vec2_scale(gft_vec2_sub(flat->pan, about), factor));
}

// It begins as the game's camera, and circles what that looks at. A canvas begins within the room.
void camera_place(void) {
    const gft_vec2 window = gft_draw->size(GFT_PLANE_WINDOW);
    const projection game = {gft_view_of_world(window), false};
    const gft_vec3 angles = gft_quat_to_euler(gft_quat_look(game.view.forward));
    *camera() = (editor_camera){true,
                                projection_world_is_flat(),
                                .yaw = gft_degrees(angles.y),
                                .pitch = gft_degrees(angles.x),
                                .distance = 10,
                                .lens = game.view.camera,
                                .flat.zoom = 1};
    gft_entity hit;
    camera()->pivot = selection_find_surface(
        &game, gft_view_ray(&game.view, gft_vec2_scale(window, 0.5f)), false, &hit);
    camera()->distance =
        gft_view_is_perspective(&game.view)
            ? gft_max(gft_vec3_length(gft_vec3_sub(camera()->pivot, game.view.eye)), 0.5f)
            : game.view.camera.height;
    if (!gft_how_many(gft_camera)) {
        camera()->distance = 12;
    } else if (gft_vec3_length(game.view.eye) == 0) { // it is the game's code that places it
        camera()->pivot = game.view.eye;
        camera()->pitch = -35;
        camera()->distance = 25;
    }
    zoom_flat(0.96f * gft_min(editor->room.width / window.x, editor->room.height / window.y),
              (gft_vec2){0});
    camera()->flat.pan =
        gft_vec2_sub(middle_of_room(), gft_vec2_scale(window, camera()->flat.zoom / 2));
}

bool camera_is_flying(void) {
    return editor->is_editing && !camera()->is_flat && editor->down[GFT_MOUSE_RIGHT];
}

static void fly(void) {
    const bool *down = editor->down;
    const gft_vec3 ahead = gft_vec3_make((float)(down[GFT_KEY_D] - down[GFT_KEY_A]), 0,
                                         (float)(down[GFT_KEY_S] - down[GFT_KEY_W]));
    const gft_vec3 way = gft_vec3_add_scaled(gft_quat_rotate(orientation(), ahead), GFT_UP,
                                             (float)(down[GFT_KEY_E] - down[GFT_KEY_Q]));
    const float speed = gft_max(camera()->distance, 2) * (editor_has_shift() ? 3.0f : 1);
    camera()->pivot = gft_vec3_add_scaled(camera()->pivot, way,
                                          speed * gft_min(gft_frame->time()->real_dt, 0.1f));
}

void camera_update(void) {
    if (!camera()->is_placed) {
        return;
    }
    if (camera_is_flying()) {
        fly();
    }
    guides_place_grid(camera()->pivot, camera()->distance, !camera()->is_flat);
    const gft_entity entity = guides_own_entity(&gft_type_of(editor_eye), "editor's camera");
    gft_camera lens = camera()->lens;
    const bool is_flat = camera()->is_flat;
    lens.priority = INT_MAX;
    lens.height = camera()->distance;
    lens.near_clip = lens.projection == GFT_PROJECTION_ORTHOGRAPHIC
                         ? -1000
                         : gft_clamp(camera()->distance / 100, 0.01f, 1);
    lens.far_clip = gft_max(lens.far_clip, 100 * camera()->distance);
    if (!gft_ecs->alive(entity)) {
        return;
    }
    *gft_get(entity, gft_transform) = (gft_transform){eye(), orientation(), {1, 1, 1}};
    gft_ecs->set(entity, is_flat ? gft_type_of(gft_canvas_view) : gft_type_of(gft_camera),
                 is_flat ? (const void *)&camera()->flat : &lens);
    gft_ecs->remove(entity, is_flat ? gft_type_of(gft_camera) : gft_type_of(gft_canvas_view));
}

static void turn(gft_vec2 by, bool about_eye) {
    const gft_vec3 from = eye();
    camera()->yaw -= by.x * DEGREES_A_UNIT;
    camera()->pitch = gft_clamp(camera()->pitch - by.y * DEGREES_A_UNIT, -90, 90);
    if (about_eye) {
        camera()->pivot = gft_vec3_add(camera()->pivot, gft_vec3_sub(from, eye()));
    }
}

static void pan(gft_vec2 by) {
    const projection seen = projection_now();
    const float unit = projection_unit(&seen, camera()->pivot);
    if (camera()->is_flat) {
        camera()->flat.pan = gft_vec2_add(camera()->flat.pan, gft_vec2_scale(by, editor_pixels(1)));
    } else {
        camera()->pivot = gft_vec3_add(
            camera()->pivot,
            gft_quat_rotate(orientation(), gft_vec3_make(-by.x * unit, by.y * unit, 0)));
    }
}

static void zoom(float notches) {
    float factor = 1;
    for (int i = 0; i < 100 && (float)i < gft_abs(notches); i++) {
        factor *= gft_lerp(1, ZOOM_A_NOTCH, gft_min(gft_abs(notches) - (float)i, 1));
    }
    factor = notches > 0 ? factor : 1 / factor;
    if (camera()->is_flat) {
        zoom_flat(factor, editor->pointer);
    } else {
        camera()->distance = gft_clamp(camera()->distance / factor, 0.05f, 1e5f);
    }
}

// The views along the axes, on the keys of the numeric pad or of the top row.
static bool take_view_key(gft_key key) {
    const int digit = key >= GFT_KEY_NUM_1 && key <= GFT_KEY_NUM_9 ? (int)key - GFT_KEY_NUM_1 + 1
                                                                   : (int)key - GFT_KEY_1 + 1;
    if (digit == 5) {
        camera()->lens.projection = camera()->lens.projection == GFT_PROJECTION_PERSPECTIVE
                                        ? GFT_PROJECTION_ORTHOGRAPHIC
                                        : GFT_PROJECTION_PERSPECTIVE;
    } else if (digit == 1 || digit == 3 || digit == 7) {
        camera()->yaw = digit == 3 ? 90 : 0;
        camera()->pitch = digit == 7 ? -90 : 0;
    }
    return digit == 1 || digit == 3 || digit == 5 || digit == 7;
}

bool camera_take(const gft_input_event *event) {
    const bool *down = editor->down;
    const bool orbits =
        down[GFT_MOUSE_MIDDLE] || (down[GFT_MOUSE_LEFT] && editor->drag.kind == EDITOR_DRAG_NONE &&
                                   editor_is_down(GFT_KEY_LEFT_ALT, GFT_KEY_RIGHT_ALT));
    if (event->kind == GFT_INPUT_WHEEL) {
        zoom(event->amount);
    } else if (event->kind == GFT_INPUT_MOTION && (orbits || down[GFT_MOUSE_RIGHT])) {
        if (camera()->is_flat || (editor_has_shift() && orbits)) {
            pan(event->by);
        } else {
            turn(event->by, !orbits);
        }
    } else {
        return event->kind == GFT_INPUT_KEY && event->amount > 0 &&
               take_view_key((gft_key)event->key);
    }
    return true;
}

void camera_frame(gft_box box) {
    if (gft_box_is_empty(box)) {
        return;
    }
    const projection seen = projection_now();
    const gft_vec3 size = gft_box_size(box);
    gft_vec2 at;
    if (!camera()->is_flat) {
        const float half_angle = gft_radians(camera()->lens.field_of_view) / 2;
        const float fit = gft_min(editor->room.width, editor->room.height) / seen.view.size.y;
        camera()->pivot = gft_box_center(box);
        camera()->distance =
            gft_max(gft_vec3_length(size) * 0.6f, 1) / (gft_tan(half_angle) * gft_max(fit, 0.2f));
    } else if (projection_to_pixel(&seen, gft_box_center(box), &at)) {
        const float unit = projection_unit(&seen, box.min) / editor_pixels(1);
        zoom_flat(0.7f *
                      gft_min(editor->room.width / gft_max(size.x, 64),
                              editor->room.height / gft_max(size.y, 64)) *
                      unit,
                  at);
        camera()->flat.pan = gft_vec2_add(camera()->flat.pan, gft_vec2_sub(middle_of_room(), at));
    }
}
