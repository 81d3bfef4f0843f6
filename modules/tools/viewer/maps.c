// Shows a tile map: fitted to the window, moved by dragging, and zoomed about the pointer.
#include "state.h"

// A cell is never shown smaller than this many pixels, which bounds the tiles in a frame.
static const float smallest_cell = 2, largest_scale = 64;

static float fitting_scale(const gft_tilemap_data *map, gft_vec2 window) {
    const float scale = gft_min(window.x / gft_max(map->bounds.width, 1),
                                window.y / gft_max(map->bounds.height, 1));
    return scale > 1 ? floorf(scale) : scale;
}

// Returns the scale, and moves `viewer->pan`, which is in the map's pixels.
static float follow_mouse(const gft_tilemap_data *map, gft_vec2 window) {
    const float fitting = fitting_scale(map, window);
    const float least = gft_min(smallest_cell / gft_min(map->grid.size.x, map->grid.size.y), 1);
    const float before = gft_clamp(fitting / viewer->map_zoom, least, largest_scale);
    const float scale = gft_clamp(before / powf(0.85f, gft_input->wheel()), least, largest_scale);
    const gft_vec2 pointer = gft_vec2_sub(gft_input->pointer(), gft_vec2_scale(window, 0.5f));
    if (scale != before) {
        viewer->map_zoom = fitting / scale;
        viewer->pan = gft_vec2_add(viewer->pan, gft_vec2_scale(pointer, 1 / before - 1 / scale));
    }
    if (gft_input->held(GFT_MOUSE_LEFT) || gft_input->held(GFT_MOUSE_RIGHT)) {
        viewer->pan = gft_vec2_sub(viewer->pan, gft_vec2_scale(gft_input->motion(), 1 / scale));
    }
    return scale;
}

// An object's prefab may have a camera, which would take the view away.
static void remove_cameras(void) {
    const gft_query cameras = gft_ecs->query(&(gft_term)GFT_TERM(WITH, gft_camera_2d), 1);
    gft_ecs->defer();
    for (gft_block block = {0}; gft_ecs->next(cameras, &block);) {
        for (uint32_t row = 0; row < block.count; row++) {
            gft_remove(block.entities[row], gft_camera_2d);
        }
    }
    gft_ecs->apply();
}

void maps_show(gft_tilemap_file file) {
    remove_cameras();
    const gft_tilemap_data *map = gft_tilemap_file_get(file);
    const gft_window_size size = gft_window->size();
    const gft_vec2 window = {(float)size.width, (float)size.height};
    const float scale = follow_mouse(map, window);
    const gft_vec2 center = {map->bounds.x + map->bounds.width / 2 + viewer->pan.x,
                             map->bounds.y + map->bounds.height / 2 + viewer->pan.y};
    gft_set(viewer->subject, gft_tilemap, .map = file, .pixel_exact = scale >= 1);
    gft_set(viewer->subject, gft_transform,
            .position = {floorf(window.x / 2 - center.x * scale),
                         floorf(window.y / 2 - center.y * scale), 0},
            .scale = {scale, scale, 1});
}
