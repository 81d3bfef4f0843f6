// Finds the entity under the pointer, and marks the chosen one in the scene.
#include "state.h"

// In its entity's own space.
static gft_rect extent_of(const gft_sprite *sprite) {
    const gft_sprite_frame frame = gft_sprite_frame_of(
        sprite, gft_is_null(sprite->image) ? NULL : gft_image_get(sprite->image));
    const gft_rect rect = gft_sprite_rect(sprite, &frame);
    return (gft_rect){rect.x + gft_min(rect.width, 0), rect.y + gft_min(rect.height, 0),
                      gft_abs(rect.width), gft_abs(rect.height)};
}

static bool covers(gft_entity entity, const gft_sprite *sprite, const gft_affine *place,
                   gft_vec2 pixel) {
    gft_affine inverse;
    if (sprite->hidden || !gft_affine_invert(&inverse, place)) {
        return false;
    }
    const gft_vec2 point =
        gft_convert_on_layer(pixel, GFT_PLANE_WINDOW, sprite->plane, sprite->layer);
    const gft_vec3 local =
        gft_affine_point(&inverse, gft_vec3_make(point.x, point.y, gft_affine_position(place).z));
    const gft_rect extent = extent_of(sprite);
    const gft_repeat *repeat = gft_read(entity, gft_repeat);
    return gft_rect_contains(extent,
                             gft_vec2_make(repeat && repeat->endless_x ? extent.x : local.x,
                                           repeat && repeat->endless_y ? extent.y : local.y));
}

// Of two sprites on one layer, the draw module puts the one with the higher of these in front.
static uint64_t rank_of(const gft_sprite *sprite, gft_entity entity) {
    const uint64_t rank =
        gft_canvas_layer_of(sprite->layer).sort_by_y
            ? gft_sprite_depth(entity, sprite->layer, gft_read(entity, gft_world_transform))
            : sprite->image.index;
    return rank << 26 | (entity.index & 0x3ffffff);
}

static gft_entity pick_sprite(gft_vec2 pixel) {
    const gft_term terms[] = {GFT_TERM(READ, gft_sprite), GFT_TERM(READ, gft_world_transform)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    gft_entity front = {0};
    int layer = 0;
    uint64_t rank = 0;
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        const gft_sprite *sprites = gft_column(&block, gft_sprite, 0);
        const gft_world_transform *places = gft_column(&block, gft_world_transform, 1);
        for (uint32_t i = 0; i < block.count; i++) {
            const uint64_t own = rank_of(&sprites[i], block.entities[i]);
            const bool is_nearer =
                sprites[i].layer == layer ? own > rank : sprites[i].layer > layer;
            if ((gft_is_null(front) || is_nearer) &&
                covers(block.entities[i], &sprites[i], &places[i].matrix, pixel) &&
                !gft_is_hidden(block.entities[i])) {
                front = block.entities[i];
                rank = own;
                layer = sprites[i].layer;
            }
        }
    }
    return front;
}

// Sprites are drawn over the 3D picture.
gft_entity overlay_pick(gft_vec2 pixel) {
    const gft_entity sprite = pick_sprite(pixel);
    if (!gft_is_null(sprite)) {
        return sprite;
    }
    if (!gft_spatial) {
        overlay_set_error(&(gft_error){"Picking a model needs the spatial module in the set."});
        return sprite;
    }
    const gft_view view = gft_view_of_world(gft_draw->size(GFT_PLANE_WINDOW));
    const gft_ray ray = gft_view_ray(&view, pixel);
    return gft_spatial->pick(&ray, GFT_ALL_LAYERS).entity;
}

static void outline_sprite(const gft_sprite *sprite, const gft_affine *place, gft_color color) {
    const gft_rect rect = extent_of(sprite);
    const gft_pen outer =
        gft_draw->pen((gft_pen){.plane = GFT_PLANE_WINDOW, .layer = GFT_LAYER_DEBUG});
    gft_vec2 last = {0};
    for (int corner = 0; corner <= 4; corner++) {
        const gft_vec3 at =
            gft_affine_point(place, gft_vec3_make(rect.x + ((corner + 1) & 2 ? rect.width : 0),
                                                  rect.y + (corner & 2 ? rect.height : 0), 0));
        const gft_vec2 pixel = gft_convert_on_layer(gft_vec2_make(at.x, at.y), sprite->plane,
                                                    GFT_PLANE_WINDOW, sprite->layer);
        if (corner) {
            gft_draw->line(last, pixel, color, overlay_pixels(2));
        }
        last = pixel;
    }
    gft_draw->pen(outer);
}

// A corner's number has a bit for each axis.
static void outline_box(gft_box box, const gft_affine *place, gft_color color) {
    gft_vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        corners[i] = gft_affine_point(place, gft_vec3_make(i & 1 ? box.max.x : box.min.x,
                                                           i & 2 ? box.max.y : box.min.y,
                                                           i & 4 ? box.max.z : box.min.z));
        for (int axis = 1; axis <= i; axis *= 2) {
            if (i & axis) {
                gft_draw->debug_line(corners[i - axis], corners[i], color);
            }
        }
    }
}

bool overlay_bounds(gft_entity entity, gft_box *bounds) {
    const gft_sprite *sprite = gft_read(entity, gft_sprite);
    const gft_drawable *drawable = gft_read(entity, gft_drawable);
    const gft_model_data *model =
        drawable && !gft_is_null(drawable->model) ? gft_model_get(drawable->model) : NULL;
    if (sprite) {
        const gft_rect rect = extent_of(sprite);
        *bounds = gft_box_grow(gft_box_grow(gft_box_empty(), gft_vec3_make(rect.x, rect.y, 0)),
                               gft_vec3_make(rect.x + rect.width, rect.y + rect.height, 0));
    } else if (model) {
        *bounds = model->bounds;
    }
    return sprite || model;
}

void overlay_outline(gft_entity entity, gft_color color) {
    const gft_world_transform *place = gft_read(entity, gft_world_transform);
    const gft_sprite *sprite = gft_read(entity, gft_sprite);
    gft_box bounds;
    if (place && sprite) {
        outline_sprite(sprite, &place->matrix, color);
    } else if (place && overlay_bounds(entity, &bounds)) {
        outline_box(bounds, &place->matrix, color);
    } else if (place) {
        gft_draw->debug_label(gft_affine_position(&place->matrix), gft_scene->name(entity), color);
    }
}
