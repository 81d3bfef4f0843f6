// Reads a map's layers into one list, each with what its groups add to it.
#include "reader.h"

enum { LONGEST_PATH = 1000 };

static const gft_tile_layer outermost = {
    .parallax = {1, 1}, .tint = {1, 1, 1, 1}, .collides = true};

// A layer of an old map has no id, and gets the one that Tiled would give it.
static uint32_t unique_id(const gft_tilemap_data *map, tiled_node node) {
    uint32_t id = (uint32_t)node_whole(node, "id", 0, 0, GFT_TILE_MAX_LAYER_ID), highest = 0;
    for (uint32_t i = 0; i < map->layers.count; i++) {
        const uint32_t other = map->layers.items[i].id;
        highest = other > highest ? other : highest;
        id = id == other ? 0 : id;
    }
    return id ? id : highest + 1;
}

static gft_tile_layer read_common(const tiled_reader *reader, tiled_node node,
                                  const gft_tile_layer *group) {
    gft_tile_layer layer = {
        .id = unique_id(reader->map, node),
        .name = node_name(node, "name", (gft_name){0}),
        .properties.allocator = reader->load->allocator,
        .offset = gft_vec2_add(group->offset, (gft_vec2){node_real(node, "offsetx", 0),
                                                         node_real(node, "offsety", 0)}),
        .parallax = {gft_clamp(group->parallax.x * node_real(node, "parallaxx", 1), -1e4f, 1e4f),
                     gft_clamp(group->parallax.y * node_real(node, "parallaxy", 1), -1e4f, 1e4f)},
        .tint = gft_color_mul(group->tint, node_color(node, "tintcolor", 0xffffffff)),
        .hidden = !node_flag(node, "visible", true) || group->hidden,
        .chunks.allocator = reader->load->allocator};
    layer.tint.a *= (float)node_number(node, "opacity", 1, 0, 1);
    char path[LONGEST_PATH];
    (void)snprintf(path, sizeof path, "%s%s%s", gft_name_text(group->path),
                   group->path.text ? "/" : "", gft_name_text(layer.name));
    layer.path = gft_names->intern(path);
    tiled_read_properties(node, &layer.properties);
    layer.one_way = tiled_is_set(&layer.properties, "one_way", group->one_way);
    layer.is_solid = tiled_is_set(&layer.properties, "solid", group->is_solid || layer.one_way);
    layer.collides = tiled_is_set(&layer.properties, "solid", group->collides);
    if (strcmp(node_text(node, "mode", "normal"), "normal") != 0) {
        node_warn(node, "the layer's blend mode is not applied; it is drawn as a normal one");
    }
    return layer;
}

static void add_layer(tiled_reader *reader, tiled_node node, gft_tile_layer layer) {
    gft_tilemap_data *map = reader->map;
    // What scrolls at another speed is not where it is seen.
    layer.collides &= layer.parallax.x == 1 && layer.parallax.y == 1;
    if (map->layers.count == TILED_MAX_LAYERS) {
        node_fail(node, "the map has over %d layers; merge some", TILED_MAX_LAYERS);
    }
    if (layer.kind == GFT_TILE_LAYER_TILES) {
        tiled_read_cells(reader, node, &layer);
    } else if (layer.kind == GFT_TILE_LAYER_IMAGE) {
        layer.image = tiled_read_image(reader, node, NULL);
        layer.repeats_x = node_flag(node, "repeatx", false);
        layer.repeats_y = node_flag(node, "repeaty", false);
        layer.offset = gft_vec2_add(layer.offset,
                                    (gft_vec2){node_real(node, "x", 0), node_real(node, "y", 0)});
    } else {
        layer.sorts_by_y =
            !node_choice(node, "draworder", (const char *[]){"topdown", "index", NULL});
    }
    if (node_had_room(node, gft_array_push(&map->layers, layer)) &&
        layer.kind == GFT_TILE_LAYER_OBJECTS) {
        tiled_read_objects(reader, node);
    }
}

static void read_group(tiled_reader *reader, tiled_node parent, const gft_tile_layer *group,
                       uint32_t depth) {
    if (depth > TILED_MAX_DEPTH) {
        node_fail(parent, "groups are nested more than %d deep; use fewer", TILED_MAX_DEPTH);
    }
    for (tiled_node node = node_first(parent, NULL, "layers"); node_exists(node);
         node = node_next(node, NULL)) {
        const char *kind = node_kind(node);
        const bool has_tiles = strcmp(kind, node.xml ? "layer" : "tilelayer") == 0;
        const bool has_objects = strcmp(kind, "objectgroup") == 0;
        if (strcmp(kind, "group") == 0) {
            const gft_tile_layer inner = read_common(reader, node, group);
            read_group(reader, node, &inner, depth + 1);
        } else if (has_tiles || has_objects || strcmp(kind, "imagelayer") == 0) {
            gft_tile_layer layer = read_common(reader, node, group);
            layer.kind = has_tiles     ? GFT_TILE_LAYER_TILES
                         : has_objects ? GFT_TILE_LAYER_OBJECTS
                                       : GFT_TILE_LAYER_IMAGE;
            add_layer(reader, node, layer);
        } else if (node.json) {
            node_fail(node, "expected a layer whose \"type\" is \"tilelayer\", \"objectgroup\", "
                            "\"imagelayer\" or \"group\"");
        }
    }
}

// Sprites are on the 2D layer 0 by default, which is left free just over the highest object layer.
static void number_layers(const gft_tilemap_data *map) {
    int below = (int)map->layers.count;
    for (uint32_t i = 0; i < map->layers.count; i++) {
        below = map->layers.items[i].kind == GFT_TILE_LAYER_OBJECTS ? (int)i + 1 : below;
    }
    for (int i = 0; i < (int)map->layers.count; i++) {
        map->layers.items[i].draw_layer = i - below + (i >= below);
    }
}

static gft_rect bounds_of_chunks(const gft_tilemap_data *map) {
    gft_cell first = {INT32_MAX, INT32_MAX}, last = {INT32_MIN, INT32_MIN};
    for (uint32_t i = 0; i < map->layers.count; i++) {
        const gft_tile_layer *layer = &map->layers.items[i];
        for (uint32_t slot = 0; slot < layer->chunks.capacity; slot++) {
            if (gft_map_used(&layer->chunks, slot)) {
                const gft_cell at = layer->chunks.items[slot]->first;
                first =
                    (gft_cell){at.x < first.x ? at.x : first.x, at.y < first.y ? at.y : first.y};
                last = (gft_cell){at.x > last.x ? at.x : last.x, at.y > last.y ? at.y : last.y};
            }
        }
    }
    const gft_cell end = {last.x + GFT_TILE_CHUNK_SIDE - 1, last.y + GFT_TILE_CHUNK_SIDE - 1};
    return first.x <= last.x ? tiled_grid_bounds(&map->grid, first, end) : (gft_rect){0};
}

void tiled_read_layers(tiled_reader *reader, tiled_node map) {
    gft_tilemap_data *data = reader->map;
    read_group(reader, map, &outermost, 0);
    if (!reader->progress.failed) {
        number_layers(data);
        const gft_cell last = {data->cells.x - 1, data->cells.y - 1};
        data->bounds = data->is_infinite ? bounds_of_chunks(data)
                                         : tiled_grid_bounds(&data->grid, (gft_cell){0}, last);
    }
}

// Those of the tileset's one image; for a collection, what it says, or enough for a square.
static uint32_t count_columns(const gft_tilemap_data *map, tiled_node tileset, uint32_t count) {
    uint32_t columns = 0;
    for (const gft_tile_data *tile = count ? &map->tiles.items[1] : NULL;
         columns < count && tile[columns].image.index == tile->image.index &&
         tile[columns].region.y == tile->region.y;) {
        columns++;
    }
    const int64_t stated = node_whole(tileset, "columns", 0, 0, TILED_MAX_TILES);
    return stated ? (uint32_t)stated : columns > 1 ? columns : (uint32_t)gft_sqrt((float)count) + 1;
}

void tiled_lay_out_tiles(tiled_reader *reader, tiled_node tileset) {
    gft_tilemap_data *map = reader->map;
    const uint32_t count = map->tiles.count ? map->tiles.count - 1 : 0;
    const uint32_t columns = count_columns(map, tileset, count);
    gft_tile_layer layer = outermost;
    layer.id = 1;
    layer.draw_layer = -1;
    layer.chunks.allocator = reader->load->allocator;
    for (uint32_t id = 0; id < count && node_exists(tileset); id++) {
        if (gft_tilemap_tile(map, id + 1)) {
            tiled_put_tile(reader, tileset, &layer,
                           (gft_cell){(int)(id % columns), (int)(id / columns)}, id + 1);
        }
    }
    node_had_room(tileset, gft_array_push(&map->layers, layer));
    map->cells = (gft_cell){(int)columns, (int)((count + columns - 1) / columns)};
    map->bounds = (gft_rect){0, 0, (float)map->cells.x * map->grid.size.x,
                             (float)map->cells.y * map->grid.size.y};
}
