// Converts between the world and the window, alike for a camera and for a canvas, and draws there.
#include "state.h"

// How far before the canvas its rays begin.
#define FLAT_DEPTH 1000.0f

bool projection_world_is_flat(void) {
    return !gft_how_many(gft_drawable) && (gft_how_many(gft_canvas) || gft_how_many(gft_sprite));
}

projection projection_now(void) {
    const bool is_flat = editor->is_editing ? editor->camera.is_flat : projection_world_is_flat();
    return (projection){gft_view_of_world(gft_draw->size(GFT_PLANE_WINDOW)), is_flat};
}

bool projection_to_pixel(const projection *seen, gft_vec3 point, gft_vec2 *pixel) {
    if (!seen->is_flat) {
        return gft_view_project(&seen->view, point, pixel);
    }
    *pixel = gft_draw->convert(gft_vec2_make(point.x, point.y), GFT_PLANE_CANVAS, GFT_PLANE_WINDOW);
    return true;
}

gft_ray projection_ray(const projection *seen, gft_vec2 pixel) {
    if (!seen->is_flat) {
        return gft_view_ray(&seen->view, pixel);
    }
    const gft_vec2 point = gft_draw->convert(pixel, GFT_PLANE_WINDOW, GFT_PLANE_CANVAS);
    return (gft_ray){{point.x, point.y, -FLAT_DEPTH}, {0, 0, 1}, 2 * FLAT_DEPTH};
}

float projection_unit(const projection *seen, gft_vec3 point) {
    if (seen->is_flat) {
        return projection_ray(seen, gft_vec2_make(editor_pixels(1), 0)).origin.x -
               projection_ray(seen, (gft_vec2){0}).origin.x;
    }
    const gft_view *view = &seen->view;
    const float depth = gft_view_is_perspective(view)
                            ? gft_max(gft_vec3_dot(gft_vec3_sub(point, view->eye), view->forward),
                                      view->camera.near_clip)
                            : 1;
    return editor_pixels(2 * view->reach.y * depth / view->size.y);
}

void projection_pen(void) {
    gft_draw->pen((gft_pen){.plane = GFT_PLANE_WINDOW, .layer = GFT_LAYER_DEBUG + 1});
}

void projection_line(const projection *seen, gft_vec3 from, gft_vec3 to, gft_color color,
                     float width) {
    gft_vec2 ends[2];
    if (projection_to_pixel(seen, from, &ends[0]) && projection_to_pixel(seen, to, &ends[1])) {
        projection_pen();
        gft_draw->line(ends[0], ends[1], color, editor_pixels(width));
    } else {
        gft_draw->debug_line(from, to, color); // which is cut where it passes the camera
    }
}

void projection_dot(gft_vec2 pixel, float size, float roundness, gft_color color) {
    const float side = editor_pixels(size), rim = editor_pixels(1);
    const gft_rect rect = {pixel.x - side / 2, pixel.y - side / 2, side, side};
    projection_pen();
    gft_draw->rect((gft_rect){rect.x - rim, rect.y - rim, side + 2 * rim, side + 2 * rim},
                   (gft_color){0, 0, 0, 0.7f}, roundness * (side / 2 + rim));
    gft_draw->rect(rect, color, roundness * side / 2);
}

gft_vec3 projection_on_circle(gft_vec3 center, gft_vec3 x, gft_vec3 y, int side) {
    const float angle = GFT_TAU * (float)side / PROJECTION_SIDES;
    return gft_vec3_add_scaled(gft_vec3_add_scaled(center, x, gft_cos(angle)), y, gft_sin(angle));
}

void projection_circle(const projection *seen, gft_vec3 center, gft_vec3 x, gft_vec3 y,
                       gft_color color, float width) {
    for (int side = 0; side < PROJECTION_SIDES; side++) {
        projection_line(seen, projection_on_circle(center, x, y, side),
                        projection_on_circle(center, x, y, side + 1), color, width);
    }
}

bool ray_meets_plane(const gft_ray *ray, gft_vec3 point, gft_vec3 normal, gft_vec3 *met) {
    const float along = gft_vec3_dot(gft_vec3_sub(point, ray->origin), normal) /
                        gft_vec3_dot(ray->direction, normal);
    *met = gft_vec3_add_scaled(ray->origin, ray->direction, along);
    return along >= 0 && along <= ray->reach;
}

bool ray_passes_line(const gft_ray *ray, gft_vec3 point, gft_vec3 direction, float *along) {
    const gft_vec3 offset = gft_vec3_sub(ray->origin, point);
    const float cosine = gft_vec3_dot(direction, ray->direction),
                sine_squared = 1 - cosine * cosine;
    *along = (gft_vec3_dot(offset, direction) - cosine * gft_vec3_dot(offset, ray->direction)) /
             sine_squared;
    return sine_squared > 1e-4f;
}
