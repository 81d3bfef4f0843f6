// Components that say how the canvas is seen: its camera, its layers and its pixels. The `draw`
// module acts on them, and none needs a transform.
//
//     {"canvas": {"size": [320, 180]}, "pixel_art": {}, "camera_2d": {"follow": "hero"}},
//     {"canvas_layer": {"layer": -100, "parallax": [0.5, 1]}}
#ifndef GRAFT_CANVAS_H
#define GRAFT_CANVAS_H

#include <graft/draw.h>
#include <graft/scene.h>
#include <graft/sort.h>

// Internal to gft_camera_2d: what it saw at one moment.
GFT_STRUCT(gft_camera_2d_pose,
    (gft_vec2, center) help("Of the view, without the shake"),
    (gft_vec2, target) help("The followed entity's place"),
    (float, zoom, 1) help("The camera's"));

// Internal to gft_camera_2d: what one step leaves for the next, and for drawing between the two.
GFT_STRUCT(gft_camera_2d_memory,
    (gft_camera_2d_pose, now) help("After its last move"),
    (gft_camera_2d_pose, before) help("Before its last move"),
    (gft_vec2, goal) help("The centre that the dead zone and the bounds ask for"),
    (bool, by_frames) help("The target moves in `update`, and so the camera does too"));

// A component that scrolls and zooms the canvas, in place of gft_canvas.scroll. It moves at the end
// of each fixed step, and is drawn between steps as entities are.
GFT_STRUCT(gft_camera_2d,
    (gft_entity, follow) help("Null is its own entity. If it is destroyed, the view stays"),
    (gft_vec2, offset) help("Of the view's centre from that entity"),
    (float, smoothing) help("The seconds by which it trails behind") range(0, INFINITY),
    (gft_vec2, dead_zone)
        help("The size of the box in which the entity moves without moving it") range(0, INFINITY),
    (gft_rect, bounds) help("That the view stays within; a side of 0 leaves that axis free"),
    (float, zoom, 1) help("2 makes everything twice as large") range(0, INFINITY),
    (float, shake) help("How far the view is shaken. It dies away") range(0, INFINITY),
    (float, shake_seconds, 0.15f)
        help("In which the shake falls to about a third") range(0, INFINITY),
    (float, shake_rate, 25) help("Its changes of direction in a second") range(0, 1000),
    (int, priority) help("Of several cameras, the highest is used"),
    (bool, placed) help("Is set by its first move. Clear it to cut to the entity"),
    (gft_camera_2d_memory, memory) help("What one step leaves for the next"));

// A component that describes one of the canvas's numbered layers. It applies to all that is drawn
// on that layer in GFT_PLANE_CANVAS: sprites, texts and calls of gft_draw.
GFT_STRUCT(gft_canvas_layer,
    (int, layer) help("The number of the layer that it describes"),
    (gft_vec2, parallax, {1, 1}) help("How fast it scrolls; less than 1 looks further away"),
    (bool, fixed) help("It stays on the screen, with no scroll, zoom or shake"),
    (bool, sort_by_y) help("Of its sprites and images, those further down are in front"));

// A component that has the canvas drawn with one pixel for each of its units, and then enlarged.
// Images are never blended between their pixels, and turned ones stay on the grid.
GFT_STRUCT(gft_pixel_art,
    (int, sharp_from, GFT_LAYER_DEBUG)
        help("From this layer up, drawing has the window's resolution"));

// The description of a layer, or the defaults if it has none. Of several, that of the entity with
// the lowest index counts. Main thread.
static inline gft_canvas_layer gft_canvas_layer_of(int layer) {
    const gft_term term = GFT_TERM(READ, gft_canvas_layer);
    const gft_query query = gft_ecs->query(&term, 1);
    gft_canvas_layer found = gft_defaults(gft_canvas_layer);
    uint32_t lowest = UINT32_MAX;
    gft_block block;
    memset(&block, 0, sizeof block);
    while (gft_ecs->next(query, &block)) {
        const gft_canvas_layer *layers = gft_column(&block, gft_canvas_layer, 0);
        for (uint32_t row = 0; row < block.count; row++) {
            if (layers[row].layer == layer && block.entities[row].index < lowest) {
                found = layers[row];
                lowest = block.entities[row].index;
            }
        }
    }
    found.layer = layer;
    return found;
}

// Converts a point as gft_draw->convert does, but with GFT_PLANE_CANVAS as this layer has it, by
// its parallax or fixed to the screen. Main thread, in a module that uses `draw` and `ecs`.
static inline gft_vec2 gft_convert_on_layer(gft_vec2 point, gft_plane from, gft_plane to,
                                            int layer) {
    const gft_canvas_layer own = gft_canvas_layer_of(layer);
    if (own.fixed) {
        return gft_draw->convert(point, from == GFT_PLANE_CANVAS ? GFT_PLANE_FIXED : from,
                                 to == GFT_PLANE_CANVAS ? GFT_PLANE_FIXED : to);
    }
    const gft_vec2 half = gft_vec2_scale(gft_draw->size(GFT_PLANE_FIXED), 0.5f);
    const gft_vec2 scroll =
        gft_vec2_sub(gft_draw->convert(half, GFT_PLANE_FIXED, GFT_PLANE_CANVAS), half);
    const gft_vec2 shift =
        gft_vec2_make(scroll.x * (1 - own.parallax.x), scroll.y * (1 - own.parallax.y));
    point =
        gft_draw->convert(from == GFT_PLANE_CANVAS ? gft_vec2_add(point, shift) : point, from, to);
    return to == GFT_PLANE_CANVAS ? gft_vec2_sub(point, shift) : point;
}

// The order, on a layer that sorts by Y, of an image that reaches down to this Y. See
// gft_sprite_depth.
static inline uint64_t gft_depth_at(float y) {
    return (uint64_t)gft_sort_key_of(y) << 6;
}

// A sprite's order on a layer that sorts by Y: the higher is in front, and of equals the one whose
// entity has the higher index. A sprite goes by the Y of its topmost ancestor that is a sprite on
// the same layer, and lies just in front of that. It has 38 bits. `place` is the entity's own. Main
// thread.
static inline uint64_t gft_sprite_depth(gft_entity entity, int layer,
                                        const gft_world_transform *place) {
    const uint32_t deepest = 63;
    uint32_t depth = 0;
    for (gft_entity above = gft_scene->parent(entity); !gft_is_null(above);
         above = gft_scene->parent(above)) {
        const gft_sprite *sprite = gft_read(above, gft_sprite);
        const gft_world_transform *outer = gft_read(above, gft_world_transform);
        if (sprite && outer && sprite->layer == layer) {
            place = outer;
            depth += depth < deepest;
        }
    }
    return gft_depth_at(place->matrix.rows[1].w) | depth;
}

#endif
