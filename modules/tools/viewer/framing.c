// The viewer's camera: it frames all that is drawn, and orbits with the mouse.
#include "state.h"

static const float field_of_view = 45;
static const float filled = 0.9f; // of the picture, each way
static const float radians_per_unit = 0.008f;
static const uint32_t grey = 0x808080;

// The camera is at `target + offset`.
typedef struct camera_placement {
    gft_vec3 target;
    gft_vec3 offset;
} camera_placement;

static gft_box world_bounds(gft_box bounds) {
    const gft_term terms[] = {GFT_TERM(READ, gft_drawable), GFT_TERM(READ, gft_world_transform)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        const gft_drawable *drawables = gft_column(&block, gft_drawable, 0);
        const gft_world_transform *places = gft_column(&block, gft_world_transform, 1);
        for (uint32_t i = 0; i < block.count; i++) {
            const gft_model_data *model = gft_model_get(drawables[i].model);
            if (model && model->part_count) {
                bounds = gft_box_union(bounds, gft_affine_box(&places[i].matrix, model->bounds));
            }
        }
    }
    const bool has_size = !gft_box_is_empty(bounds) && gft_vec3_length(gft_box_size(bounds)) > 0;
    return has_size ? bounds : (gft_box){{-1, -1, -1}, {1, 1, 1}};
}

// Places the camera as near as it can be with every corner in view. It looks into a room's open
// side, or else from the front, right and above.
static camera_placement frame_box(gft_box bounds, float aspect) {
    const gft_quat turn = gft_vec3_length(viewer->opening) > 0
                              ? gft_quat_look(gft_vec3_scale(viewer->opening, -1))
                              : gft_quat_from_euler(gft_radians(-22), gft_radians(30), 0);
    const gft_vec3 half = gft_vec3_scale(gft_box_size(bounds), 0.5f);
    const float slope = filled * gft_tan(gft_radians(field_of_view / 2));
    float distance = 0;
    for (int i = 0; i < 8; i++) {
        const gft_vec3 signs = {i & 1 ? 1.0f : -1.0f, i & 2 ? 1.0f : -1.0f, i & 4 ? 1.0f : -1.0f};
        const gft_vec3 seen = gft_quat_rotate(gft_quat_inverse(turn), gft_vec3_mul(half, signs));
        const float aside = gft_max(gft_abs(seen.x) / aspect, gft_abs(seen.y));
        distance = gft_max(distance, seen.z + aside / slope);
    }
    return (camera_placement){gft_box_center(bounds),
                              gft_quat_rotate(turn, (gft_vec3){0, 0, distance})};
}

// Uses the scene's own camera, if it has one. The orbit is about the point straight ahead of it
// that is as far away as the origin.
static bool frame_scene(camera_placement *out) {
    const gft_term terms[] = {GFT_TERM(READ, gft_world_transform), GFT_TERM(WITH, gft_camera)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        for (uint32_t i = 0; i < block.count; i++) {
            if (gft_same(block.entities[i], viewer->camera)) {
                continue;
            }
            const gft_affine *place = &gft_column(&block, gft_world_transform, 0)[i].matrix;
            const gft_vec3 eye = gft_affine_position(place);
            const gft_vec3 forward = gft_vec3_normalize(gft_affine_direction(place, GFT_FORWARD));
            out->offset = gft_vec3_scale(forward, -gft_max(gft_vec3_length(eye), 1));
            out->target = gft_vec3_sub(eye, out->offset);
            return true;
        }
    }
    return false;
}

static void follow_mouse(float resting_pitch) {
    if (gft_input->held(GFT_MOUSE_LEFT) || gft_input->held(GFT_MOUSE_RIGHT)) {
        const gft_vec2 drag = gft_vec2_scale(gft_input->motion(), radians_per_unit);
        viewer->yaw -= drag.x;
        viewer->pitch = gft_clamp(viewer->pitch - drag.y, -GFT_PI / 2 - resting_pitch,
                                  GFT_PI / 2 - resting_pitch);
    }
    viewer->zoom = gft_clamp(viewer->zoom * powf(0.85f, gft_input->wheel()), 0.001f, 100);
}

// The world's transforms have been worked out for this frame, so the camera's is set here too.
static void place_camera(gft_vec3 eye, gft_quat turn) {
    const gft_transform place = {eye, turn, {1, 1, 1}};
    *gft_get(viewer->camera, gft_transform) = place;
    gft_get(viewer->camera, gft_world_transform)->matrix = gft_affine_make(eye, turn, place.scale);
}

void framing_update(bool flat, gft_box also) {
    const gft_window_size size = gft_window->size();
    const float aspect = (float)size.width / (float)size.height;
    const gft_box bounds = world_bounds(also);
    const bool eye_given = gft_vec3_length(settings->eye) > 0;
    const bool square_on = flat && !eye_given;
    camera_placement base = {.offset = square_on ? (gft_vec3){0, 0, 1} : settings->eye};
    if (!eye_given && !flat && !frame_scene(&base)) {
        base = frame_box(bounds, aspect);
    }

    const gft_vec3 back = gft_vec3_normalize(base.offset);
    const float pitch = -gft_asin(back.y);
    follow_mouse(pitch);
    const gft_quat turn = square_on
                              ? gft_quat_identity()
                              : gft_quat_from_euler(pitch + viewer->pitch,
                                                    gft_atan2(back.x, back.z) + viewer->yaw, 0);
    const float distance = gft_vec3_length(base.offset) * viewer->zoom;
    const gft_vec3 eye =
        gft_vec3_add(base.target, gft_quat_rotate(turn, (gft_vec3){0, 0, distance}));
    place_camera(eye, turn);

    const gft_vec3 extent = gft_box_size(bounds);
    const float radius = gft_vec3_length(extent) / 2;
    const float to_center = gft_vec3_length(gft_vec3_sub(gft_box_center(bounds), eye));
    *gft_get(viewer->camera, gft_camera) = (gft_camera){
        .projection = square_on ? GFT_PROJECTION_ORTHOGRAPHIC : GFT_PROJECTION_PERSPECTIVE,
        .field_of_view = field_of_view,
        .height = gft_max(extent.y, extent.x / aspect) * viewer->zoom / filled,
        .near_clip = gft_max((to_center - radius) / 2, distance / 100),
        .far_clip = (to_center + radius) * 1.1f,
        .exposure = 1,
        .background = gft_color_hex(grey),
        .priority = INT32_MAX};
}
