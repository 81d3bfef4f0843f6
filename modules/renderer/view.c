// A point of view: the camera's, or the sun's when it casts shadows.
#include "view.h"

#include <graft/scene.h>

#include <cglm/cglm.h>

static void face(view *out, gft_vec3 forward, gft_vec3 up) {
    out->forward = gft_vec3_normalize(forward);
    out->right = gft_vec3_normalize(gft_vec3_cross(out->forward, up));
    out->up = gft_vec3_cross(out->right, out->forward);
}

static void project(view *out, float aspect) {
    const gft_camera *camera = &out->camera;
    mat4 projection;
    if (camera->projection == GFT_PROJECTION_ORTHOGRAPHIC) {
        out->reach = gft_vec2_make(camera->height * aspect / 2, camera->height / 2);
        glm_ortho(-out->reach.x, out->reach.x, -out->reach.y, out->reach.y, camera->near_clip,
                  camera->far_clip, projection);
    } else {
        const float angle = gft_radians(camera->field_of_view);
        out->reach = gft_vec2_scale(gft_vec2_make(aspect, 1), gft_tan(angle / 2));
        glm_perspective(angle, aspect, camera->near_clip, camera->far_clip, projection);
    }
    const gft_vec3 r = out->right, u = out->up, f = out->forward, eye = out->eye;
    mat4 looking = {{r.x, u.x, -f.x, 0},
                    {r.y, u.y, -f.y, 0},
                    {r.z, u.z, -f.z, 0},
                    {-gft_vec3_dot(r, eye), -gft_vec3_dot(u, eye), gft_vec3_dot(f, eye), 1}};
    mat4 both;
    vec4 planes[6];
    glm_mat4_mul(projection, looking, both);
    glm_frustum_planes(both, planes);
    memcpy(out->view_projection, both, sizeof both);
    memcpy(out->planes, planes, sizeof planes);
}

// Cameras are edited live, and pass through nonsense on the way to sense.
static gft_camera make_usable(gft_camera camera) {
    camera.field_of_view = gft_clamp(camera.field_of_view, 0.01f, 179);
    camera.height = gft_max(camera.height, 1e-9f);
    if (camera.projection != GFT_PROJECTION_ORTHOGRAPHIC) {
        camera.near_clip = gft_max(camera.near_clip, 1e-9f);
    }
    camera.far_clip =
        gft_max(camera.far_clip, camera.near_clip + gft_abs(camera.near_clip) / 100 + 1e-9f);
    return camera;
}

view view_of_world(float aspect) {
    // The default camera shows three faces of a one-metre cube at the origin.
    view out = {.camera = gft_defaults(gft_camera), .eye = {1.7f, 1.4f, 2.6f}};
    face(&out, gft_vec3_scale(out.eye, -1), GFT_UP);

    const gft_term terms[] = {GFT_TERM(READ, gft_camera), GFT_TERM(READ, gft_world_transform)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    bool found = false;
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        const gft_camera *cameras = gft_column(&block, gft_camera, 0);
        const gft_world_transform *places = gft_column(&block, gft_world_transform, 1);
        for (uint32_t i = 0; i < block.count; i++) {
            if (!found || cameras[i].priority > out.camera.priority) {
                const gft_affine *place = &places[i].matrix;
                found = true;
                out.camera = make_usable(cameras[i]);
                out.eye = gft_affine_position(place);
                face(&out, gft_affine_direction(place, GFT_FORWARD),
                     gft_affine_direction(place, GFT_UP));
            }
        }
    }
    project(&out, aspect);
    return out;
}

// How far the box extends from `origin` along `direction`.
static float extent_along(gft_box box, gft_vec3 origin, gft_vec3 direction) {
    const gft_vec3 corner = {direction.x > 0 ? box.max.x : box.min.x,
                             direction.y > 0 ? box.max.y : box.min.y,
                             direction.z > 0 ? box.max.z : box.min.z};
    return gft_vec3_dot(gft_vec3_sub(corner, origin), direction);
}

static gft_vec3 snap_along(gft_vec3 point, gft_vec3 axis, float step) {
    return gft_vec3_sub(point, gft_vec3_scale(axis, fmodf(gft_vec3_dot(point, axis), step)));
}

view view_of_sun(gft_vec3 direction, gft_vec3 center, float radius, gft_box casters, int pixels) {
    view out = {.camera = {.projection = GFT_PROJECTION_ORTHOGRAPHIC, .height = 2 * radius}};
    face(&out, direction, gft_abs(direction.y) < 0.99f ? GFT_UP : GFT_FORWARD);
    const float pixel = 2 * radius / (float)pixels;
    out.eye = snap_along(snap_along(center, out.right, pixel), out.up, pixel);
    out.camera.near_clip =
        -gft_max(extent_along(casters, center, gft_vec3_scale(direction, -1)), radius) - pixel;
    out.camera.far_clip = gft_max(extent_along(casters, center, direction), radius) + pixel;
    project(&out, 1);
    return out;
}

bool view_sees(const view *from, gft_box box) {
    for (size_t i = 0; i < GFT_COUNT(from->planes); i++) {
        const gft_vec4 plane = from->planes[i];
        if (extent_along(box, (gft_vec3){0}, (gft_vec3){plane.x, plane.y, plane.z}) < -plane.w) {
            return false;
        }
    }
    return true;
}
