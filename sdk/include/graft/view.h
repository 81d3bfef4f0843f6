// What a camera sees, and conversions between its pixels and the world.
//
//     const gft_view view = gft_view_of_world(gft_draw->size(GFT_PLANE_WINDOW));
//     const gft_ray ray = gft_view_ray(&view, gft_input->pointer());
//     const gft_pick under_mouse = gft_spatial->pick(&ray, GFT_ALL_LAYERS);
#ifndef GRAFT_VIEW_H
#define GRAFT_VIEW_H

#include <graft/renderer.h>
#include <graft/scene.h>
#include <graft/spatial.h>

// A camera's frustum and projection, for a picture of one size. gft_view_make fills it in.
typedef struct gft_view {
    float view_projection[16]; // column-major, to OpenGL's clip space
    gft_vec4 planes[6]; // facing in, as gft_spatial->in_frustum takes them; the near one last
    gft_vec3 eye;       // the camera's position in the world
    gft_vec3 right, up, forward; // of unit length
    gft_vec2 reach;              // half the picture's size in metres; in perspective, 1 metre ahead
    gft_vec2 size;               // in pixels
    gft_camera camera;           // with its numbers clamped to usable ranges
    GFT_SPARE(2);
} gft_view;

// Whether the view is in perspective, as opposed to orthographic.
static inline bool gft_view_is_perspective(const gft_view *view) {
    return view->camera.projection != GFT_PROJECTION_ORTHOGRAPHIC;
}

// Converts a plane equation from the view's space to the world's. The arguments are its
// coefficients along the view's three axes, from the eye, and its constant.
static inline gft_vec4 gft_view_plane(const gft_view *view, float right, float up, float forward,
                                      float constant) {
    const gft_vec3 across =
        gft_vec3_add(gft_vec3_scale(view->right, right), gft_vec3_scale(view->up, up));
    const gft_vec3 n = gft_vec3_add(across, gft_vec3_scale(view->forward, forward));
    return GFT_VALUE(gft_vec4, n.x, n.y, n.z, constant - gft_vec3_dot(n, view->eye));
}

// Internal to gft_view_make: computes `view_projection` and `planes` from the view's other fields.
static inline void gft_view_fill_matrices(gft_view *view) {
    const float lens = gft_view_is_perspective(view) ? 1.0f : 0.0f;
    const float from = view->camera.near_clip, to = view->camera.far_clip;
    const gft_vec4 rows[4] = {
        gft_view_plane(view, 1 / view->reach.x, 0, 0, 0),
        gft_view_plane(view, 0, 1 / view->reach.y, 0, 0),
        gft_view_plane(view, 0, 0, (lens > 0 ? to + from : 2) / (to - from),
                       lens > 0 ? -2 * from * (to / (to - from)) : -(to + from) / (to - from)),
        gft_view_plane(view, 0, 0, lens, 1 - lens)};
    for (int i = 0; i < 4; i++) {
        view->view_projection[i] = rows[i].x;
        view->view_projection[4 + i] = rows[i].y;
        view->view_projection[8 + i] = rows[i].z;
        view->view_projection[12 + i] = rows[i].w;
        const float side = i % 2 ? -1.0f : 1.0f, reach = i < 2 ? view->reach.x : view->reach.y;
        view->planes[i] = gft_view_plane(view, i < 2 ? side : 0, i < 2 ? 0 : side, lens * reach,
                                         (1 - lens) * reach);
    }
    view->planes[4] = gft_view_plane(view, 0, 0, -1, to);
    view->planes[5] = gft_view_plane(view, 0, 0, 1, -from);
}

// The view of a camera whose world transform is `place`, for a picture of `size` pixels.
static inline gft_view gft_view_make(gft_camera camera, const gft_affine *place, gft_vec2 size) {
    gft_view view;
    memset(&view, 0, sizeof view);
    // Cameras are edited live, so their numbers may be out of range for a moment.
    camera.field_of_view = gft_clamp(camera.field_of_view, 0.01f, 179);
    camera.height = gft_max(camera.height, 1e-9f);
    if (camera.projection != GFT_PROJECTION_ORTHOGRAPHIC) {
        camera.near_clip = gft_max(camera.near_clip, 1e-9f);
    }
    const float least_depth = gft_abs(camera.near_clip) / 100 + 1e-9f;
    camera.far_clip = gft_clamp(camera.far_clip, camera.near_clip + least_depth, 1e30f);
    view.camera = camera;
    view.size = size;
    view.eye = gft_affine_position(place);
    view.forward = gft_vec3_normalize(gft_affine_direction(place, GFT_FORWARD));
    view.right =
        gft_vec3_normalize(gft_vec3_cross(view.forward, gft_affine_direction(place, GFT_UP)));
    view.up = gft_vec3_cross(view.right, view.forward);
    const float half = gft_view_is_perspective(&view)
                           ? gft_tan(gft_radians(camera.field_of_view) / 2)
                           : camera.height / 2;
    view.reach = gft_vec2_make(half * size.x / size.y, half);
    gft_view_fill_matrices(&view);
    return view;
}

// The view of the camera that the window shows, as of the last GFT_PHASE_TRANSFORMS, or a default
// view if there is no camera. `size` is in pixels. Needs `uses(ecs)`. Main thread, outside systems.
static inline gft_view gft_view_of_world(gft_vec2 size) {
    const gft_term terms[] = {GFT_TERM(READ, gft_camera), GFT_TERM(READ, gft_world_transform)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    const gft_camera *best = NULL;
    const gft_affine *place = NULL;
    gft_block block;
    for (memset(&block, 0, sizeof block); gft_ecs->next(query, &block);) {
        const gft_camera *cameras = gft_column(&block, gft_camera, 0);
        for (uint32_t i = 0; i < block.count; i++) {
            if (gft_is_null(cameras[i].target) && (!best || cameras[i].priority > best->priority)) {
                best = &cameras[i];
                place = &gft_column(&block, gft_world_transform, 1)[i].matrix;
            }
        }
    }
    if (best) {
        return gft_view_make(*best, place, size);
    }
    // The default camera shows three faces of a one-metre cube at the origin.
    const gft_vec3 eye = {1.7f, 1.4f, 2.6f};
    const gft_affine default_place =
        gft_affine_make(eye, gft_quat_look(gft_vec3_scale(eye, -1)), gft_vec3_make(1, 1, 1));
    return gft_view_make(gft_defaults(gft_camera), &default_place, size);
}

// Writes the view of a camera that renders into an image, at that image's size. False if it has no
// target that has loaded. Needs `uses(resource)`. Main thread.
static inline bool gft_view_of_target(const gft_camera *camera, const gft_affine *place,
                                      gft_view *view) {
    if (!gft_resource_has_loaded(gft_handle_of(camera->target))) {
        return false;
    }
    const gft_image_data *image = gft_image_get(camera->target);
    *view = gft_view_make(*camera, place, gft_vec2_make((float)image->width, (float)image->height));
    return true;
}

// A conservative frustum test of a box in world space: false only if it is surely out of sight.
static inline bool gft_view_sees(const gft_view *view, gft_box box) {
    for (size_t i = 0; i < GFT_COUNT(view->planes); i++) {
        const gft_vec4 p = view->planes[i];
        if (!(p.x * (p.x > 0 ? box.max.x : box.min.x) + p.y * (p.y > 0 ? box.max.y : box.min.y) +
                  p.z * (p.z > 0 ? box.max.z : box.min.z) + p.w >=
              0)) {
            return false;
        }
    }
    return true;
}

// The world-space ray through a pixel, counted from the top left. Its direction is of unit length,
// and it ends at the far plane.
static inline gft_ray gft_view_ray(const gft_view *view, gft_vec2 pixel) {
    const gft_vec3 aside =
        gft_vec3_add(gft_vec3_scale(view->right, (2 * pixel.x / view->size.x - 1) * view->reach.x),
                     gft_vec3_scale(view->up, (1 - 2 * pixel.y / view->size.y) * view->reach.y));
    if (!gft_view_is_perspective(view)) {
        const gft_vec3 start = gft_vec3_scale(view->forward, view->camera.near_clip);
        return GFT_VALUE(gft_ray, gft_vec3_add(view->eye, gft_vec3_add(start, aside)),
                         view->forward, view->camera.far_clip - view->camera.near_clip);
    }
    const gft_vec3 through = gft_vec3_add(view->forward, aside);
    return GFT_VALUE(gft_ray, view->eye, gft_vec3_normalize(through),
                     view->camera.far_clip * gft_vec3_length(through));
}

// Writes the pixel that shows a point of the world, which may lie outside the picture. False if the
// point is behind the camera's near plane.
static inline bool gft_view_project(const gft_view *view, gft_vec3 point, gft_vec2 *pixel) {
    const gft_vec3 offset = gft_vec3_sub(point, view->eye);
    const float depth = gft_vec3_dot(offset, view->forward);
    if (!(depth >= view->camera.near_clip)) {
        return false;
    }
    const gft_vec2 reach = gft_vec2_scale(view->reach, gft_view_is_perspective(view) ? depth : 1);
    *pixel = gft_vec2_make((1 + gft_vec3_dot(offset, view->right) / reach.x) * view->size.x / 2,
                           (1 - gft_vec3_dot(offset, view->up) / reach.y) * view->size.y / 2);
    return true;
}

#endif
