// Draws the part of each map that is in sight: its tiles, its image layers and its objects' tiles.
#include "state.h"

#include <graft/sort.h>

// The most tiles of one layer that a frame draws, and the most copies of a repeated image each way.
enum { MOST_TILES = 1 << 20, MOST_REPEATS = 1024 };

// Where the picture is on a plane.
typedef struct plane_sight {
    gft_vec2 first, last; // its corners
    gft_vec2 center;
} plane_sight;

// One layer of one map, as it is being drawn.
typedef struct layer_painter {
    const tilemap_view *view;
    const gft_tile_layer *layer;
    plane_sight picture;
    gft_vec2 shift;   // by parallax, on the plane
    gft_affine place; // from the layer to the plane, with that
    gft_rect sight;   // in the layer's space
    gft_color tint;
    uint64_t milliseconds;
} layer_painter;

// Tiles with their order.
typedef struct tile_queue {
    GFT_ARRAY(gft_sort_item) order;
    GFT_ARRAY(struct queued_tile) tiles;
    const gft_tile_grid *grid;
    gft_rect area; // a cell whose box does not meet this has nothing in sight
} tile_queue;

typedef struct queued_tile {
    gft_cell cell;
    gft_tile tile;
} queued_tile;

// A gft_canvas_layer may move the layer.
static plane_sight sight_of(gft_pen pen) {
    const gft_vec2 middle = gft_vec2_scale(gft_draw->size(GFT_PLANE_FIXED), 0.5f);
    return (plane_sight){
        gft_convert_on_layer((gft_vec2){0}, GFT_PLANE_WINDOW, pen.plane, pen.layer),
        gft_convert_on_layer(gft_draw->size(GFT_PLANE_WINDOW), GFT_PLANE_WINDOW, pen.plane,
                             pen.layer),
        gft_convert_on_layer(middle, GFT_PLANE_FIXED, pen.plane, pen.layer)};
}

// It also sets the pen. False if nothing of the layer is to be seen.
static bool begin_layer(layer_painter *painter, const tilemap_view *view,
                        const gft_tile_layer *layer, const gft_affine *map_place) {
    const gft_pen pen = {.plane = view->component->plane,
                         .layer = tilemap_canvas_layer(view->component, layer->draw_layer)};
    const plane_sight sight = sight_of(pen);
    gft_draw->pen(pen);
    const gft_vec2 away =
        gft_vec2_sub(tilemap_point_before(map_place, sight.center), view->map->parallax_origin);
    const gft_vec2 lag = {away.x * (1 - layer->parallax.x), away.y * (1 - layer->parallax.y)};
    *painter =
        (layer_painter){.view = view,
                        .layer = layer,
                        .picture = sight,
                        .shift = tilemap_direction(map_place, lag),
                        .place = *map_place,
                        .tint = gft_color_mul(layer->tint, view->component->tint),
                        .milliseconds = gft_frame->time()->step * 1000 / GFT_STEPS_PER_SECOND};
    const gft_vec2 origin = gft_vec2_add(tilemap_point(map_place, layer->offset), painter->shift);
    painter->place.rows[0].w = origin.x;
    painter->place.rows[1].w = origin.y;
    gft_box box = gft_box_empty();
    for (int i = 0; i < 4; i++) {
        const gft_vec2 corner =
            tilemap_point_before(&painter->place, (gft_vec2){i & 1 ? sight.last.x : sight.first.x,
                                                             i & 2 ? sight.last.y : sight.first.y});
        box = gft_box_grow(box, (gft_vec3){corner.x, corner.y, 0});
    }
    painter->sight = (gft_rect){box.min.x, box.min.y, box.max.x - box.min.x, box.max.y - box.min.y};
    return !layer->hidden && painter->tint.a > 0 && isfinite(away.x + away.y) &&
           isfinite(painter->sight.width + painter->sight.height);
}

static tilemap_pose moved(const gft_affine *place, tilemap_pose pose) {
    return (tilemap_pose){tilemap_point(place, pose.center), tilemap_direction(place, pose.across),
                          tilemap_direction(place, pose.down)};
}

static bool is_in_sight(const plane_sight *picture, tilemap_pose pose) {
    const gft_vec2 half = {(gft_abs(pose.across.x) + gft_abs(pose.down.x)) / 2,
                           (gft_abs(pose.across.y) + gft_abs(pose.down.y)) / 2};
    return pose.center.x + half.x >= picture->first.x &&
           pose.center.x - half.x <= picture->last.x &&
           pose.center.y + half.y >= picture->first.y && pose.center.y - half.y <= picture->last.y;
}

// The pose is on the plane.
static void draw_image(const layer_painter *painter, gft_image image, gft_image_style style,
                       tilemap_pose pose) {
    if (gft_is_null(image) || !is_in_sight(&painter->picture, pose)) {
        return;
    }
    const bool is_level = pose.across.y == 0, is_sideways = pose.across.x == 0;
    const gft_vec2 way = is_level ? (gft_vec2){1, 0} : is_sideways ? (gft_vec2){0, 1} : pose.across;
    style.rotation = is_level ? 0 : is_sideways ? 90 : gft_degrees(gft_atan2(way.y, way.x));
    style.region.width *= gft_vec2_dot(way, pose.across) < 0 ? -1.0f : 1.0f;
    style.region.height *= gft_vec2_cross(way, pose.down) < 0 ? -1.0f : 1.0f;
    // Far from the origin, two tiles' common edge may be rounded to different pixels. Reaching on
    // by the size of that error leaves no gap.
    const float slack = (gft_abs(pose.center.x) + gft_abs(pose.center.y)) * 0x1p-21f;
    const gft_vec2 size = {gft_vec2_length(pose.across), gft_vec2_length(pose.down)};
    if (size.x > 0 && size.y > 0) {
        gft_draw->image(image,
                        (gft_rect){pose.center.x - size.x / 2, pose.center.y - size.y / 2,
                                   size.x + slack, size.y + slack},
                        &style);
    }
}

// What an animated tile shows now. NULL if the map has no such tile.
static const gft_tile_data *shown_tile(const layer_painter *painter, gft_tile tile) {
    const gft_tile_data *data = gft_tilemap_tile(painter->view->map, tile);
    if (!data || !data->frame_count) {
        return data;
    }
    const uint64_t time = painter->milliseconds % data->frames[data->frame_count - 1].end;
    const gft_tile_frame *frame = data->frames;
    while (frame->end <= time) {
        frame++;
    }
    return gft_tilemap_tile(painter->view->map, frame->tile);
}

static gft_image_style style_of(const layer_painter *painter, gft_rect region) {
    return (gft_image_style){.region = region,
                             .tint = painter->tint,
                             .pixel_exact = painter->view->component->pixel_exact};
}

static uint64_t order_of(float y, float x) {
    return (uint64_t)gft_sort_key_of(y) << 32 | gft_sort_key_of(x);
}

// Every kind of grid is drawn by the rows that it has on the screen.
static void queue_chunk(const gft_tile_chunk *chunk, void *context) {
    tile_queue *queue = context;
    const gft_tile_grid *grid = queue->grid;
    const gft_rect area = queue->area;
    for (int i = 0; i < TILEMAP_CHUNK_CELLS && queue->tiles.count < MOST_TILES; i++) {
        const gft_cell cell = {chunk->first.x + i % GFT_TILE_CHUNK_SIDE,
                               chunk->first.y + i / GFT_TILE_CHUNK_SIDE};
        const gft_vec2 corner = gft_tile_grid_corner(grid, cell);
        if (!chunk->tiles[i] || corner.x + grid->size.x <= area.x ||
            corner.x >= area.x + area.width || corner.y + grid->size.y <= area.y ||
            corner.y >= area.y + area.height) {
            continue;
        }
        const uint64_t key = order_of(grid->draws_upwards ? -corner.y : corner.y,
                                      grid->draws_leftwards ? -corner.x : corner.x);
        if (gft_array_push(&queue->tiles, (queued_tile){cell, chunk->tiles[i]})) {
            (void)gft_array_push(&queue->order, (gft_sort_item){key, queue->tiles.count - 1});
        }
    }
}

// NULL if there are none, or memory ran out, and then they are left out.
static const gft_sort_item *sorted(gft_sort_item *items, uint32_t count) {
    gft_sort_item *spare = gft_new(gft_memory->frame(), gft_sort_item, count);
    return spare ? gft_sort(items, spare, count) : NULL;
}

static void draw_tiles(const layer_painter *painter) {
    const gft_tilemap_data *map = painter->view->map;
    const gft_rect sight = painter->sight;
    const float reach = map->overhang;
    tile_queue queue = {.order.allocator = gft_memory->frame(),
                        .tiles.allocator = gft_memory->frame(),
                        .grid = &map->grid,
                        .area = {sight.x - reach, sight.y - reach, sight.width + 2 * reach,
                                 sight.height + 2 * reach}};
    tilemap_each_chunk(painter->view, painter->layer, tilemap_range_of(&map->grid, queue.area),
                       queue_chunk, &queue);
    const gft_sort_item *order = sorted(queue.order.items, queue.order.count);
    for (uint32_t i = 0; order && i < queue.order.count; i++) {
        const queued_tile queued = queue.tiles.items[order[i].value];
        const gft_tile_data *data = shown_tile(painter, queued.tile);
        if (data) {
            draw_image(
                painter, data->image, style_of(painter, data->region),
                moved(&painter->place, tilemap_place(&map->grid, queued.cell, queued.tile, data)));
        }
    }
}

// The copies of an image along one axis.
typedef struct repetition {
    float start, length;
    int count;
} repetition;

// A single pixel is stretched instead.
static repetition repeat(bool repeats, float length, float from, float span) {
    const float start = floorf(from / length) * length;
    const float count = ceilf((from + span - start) / length);
    return !repeats      ? (repetition){0, length, 1}
           : length == 1 ? (repetition){start, count, 1}
                         : (repetition){start, length, (int)gft_clamp(count, 0, MOST_REPEATS)};
}

static void draw_image_layer(const layer_painter *painter) {
    const gft_tile_layer *layer = painter->layer;
    const gft_image_data *image = gft_is_null(layer->image) ? NULL : gft_image_get(layer->image);
    if (!image) {
        return;
    }
    const gft_rect whole = {0, 0, (float)image->width, (float)image->height};
    const repetition x =
        repeat(layer->repeats_x, whole.width, painter->sight.x, painter->sight.width);
    const repetition y =
        repeat(layer->repeats_y, whole.height, painter->sight.y, painter->sight.height);
    for (int row = 0; row < y.count; row++) {
        for (int column = 0; column < x.count; column++) {
            const gft_vec2 center = {x.start + ((float)column + 0.5f) * x.length,
                                     y.start + ((float)row + 0.5f) * y.length};
            draw_image(
                painter, layer->image, style_of(painter, whole),
                moved(&painter->place, (tilemap_pose){center, {x.length, 0}, {0, y.length}}));
        }
    }
}

// An entity's tile, and the map that it is below.
typedef struct map_sprite {
    gft_entity map;
    gft_entity entity;
    const gft_tile_sprite *sprite;
    const gft_affine *place;
} map_sprite;

typedef GFT_ARRAY(map_sprite) sprite_list;

static sprite_list find_sprites(void) {
    sprite_list sprites = {.allocator = gft_memory->frame()};
    for (gft_block block = {0}; gft_ecs->next(tilemap->sprites, &block);) {
        for (uint32_t row = 0; row < block.count; row++) {
            const map_sprite found = {tilemap_above(block.entities[row]), block.entities[row],
                                      &gft_column(&block, gft_tile_sprite, 0)[row],
                                      &gft_column(&block, gft_world_transform, 1)[row].matrix};
            if (!gft_is_hidden(found.entity)) {
                (void)gft_array_push(&sprites, found);
            }
        }
    }
    return sprites;
}

// Tiled sorts by the place of an object's anchor, which is at its bottom unless its tileset says
// otherwise.
static uint64_t sprite_order(const layer_painter *painter, const map_sprite *found) {
    const gft_vec2 foot = tilemap_point(
        found->place, (gft_vec2){-found->sprite->size.x / 2, found->sprite->size.y / 2});
    const float y = painter->layer->sorts_by_y ? gft_round(foot.y * 64) : 0;
    return (uint64_t)gft_sort_key_of(y + 0) << 32 | found->sprite->order;
}

static void draw_objects(const layer_painter *painter, gft_entity map, const sprite_list *sprites) {
    GFT_ARRAY(gft_sort_item) items = {.allocator = gft_memory->frame()};
    for (uint32_t i = 0; i < sprites->count; i++) {
        const map_sprite *found = &sprites->items[i];
        if (gft_same(found->map, map) && found->sprite->layer_id == painter->layer->id) {
            (void)gft_array_push(&items, (gft_sort_item){sprite_order(painter, found), i});
        }
    }
    const gft_sort_item *order = sorted(items.items, items.count);
    for (uint32_t i = 0; order && i < items.count; i++) {
        const map_sprite *found = &sprites->items[order[i].value];
        const gft_tile_data *data = shown_tile(painter, found->sprite->tile);
        if (data && found->sprite->tint.a > 0) {
            tilemap_pose pose =
                moved(found->place, tilemap_flip(&painter->view->map->grid, found->sprite->tile,
                                                 found->sprite->size));
            pose.center = gft_vec2_add(pose.center, painter->shift);
            gft_image_style style = style_of(painter, data->region);
            style.tint = gft_color_mul(style.tint, found->sprite->tint);
            style.entity = found->entity;
            draw_image(painter, data->image, style, pose);
        }
    }
}

static void draw_background(const tilemap_view *view, const gft_affine *place) {
    const gft_tilemap_data *map = view->map;
    const gft_tile_layer below = {.draw_layer =
                                      map->layers.count ? map->layers.items->draw_layer - 1 : -1,
                                  .parallax = {1, 1},
                                  .tint = map->background};
    layer_painter painter;
    if (begin_layer(&painter, view, &below, place)) {
        const gft_rect area = map->is_infinite ? painter.sight : map->bounds;
        const gft_box box = gft_affine_box(
            place, (gft_box){{area.x, area.y, 0}, {area.x + area.width, area.y + area.height, 0}});
        gft_draw->rect(
            (gft_rect){box.min.x, box.min.y, box.max.x - box.min.x, box.max.y - box.min.y},
            painter.tint, 0);
    }
}

static void draw_map(gft_entity entity, const sprite_list *sprites) {
    const tilemap_view view = tilemap_view_of(entity);
    const gft_world_transform *world = gft_read(entity, gft_world_transform);
    if (!view.map || gft_is_hidden(entity)) {
        return;
    }
    const gft_affine place = world ? world->matrix : gft_affine_identity();
    draw_background(&view, &place);
    for (uint32_t i = 0; i < view.map->layers.count; i++) {
        const gft_tile_layer *layer = &view.map->layers.items[i];
        layer_painter painter;
        if (!begin_layer(&painter, &view, layer, &place)) {
            continue;
        }
        if (layer->kind == GFT_TILE_LAYER_TILES) {
            draw_tiles(&painter);
        } else if (layer->kind == GFT_TILE_LAYER_IMAGE) {
            draw_image_layer(&painter);
        } else {
            draw_objects(&painter, entity, sprites);
        }
    }
}

void tilemap_draw(void) {
    const gft_time *time = gft_frame->time();
    if (!gft_draw || (time->unseen && time->resimulating)) {
        return;
    }
    const sprite_list sprites = find_sprites();
    for (gft_block block = {0}; gft_ecs->next(tilemap->maps, &block);) {
        for (uint32_t row = 0; row < block.count; row++) {
            draw_map(block.entities[row], &sprites);
        }
    }
}
