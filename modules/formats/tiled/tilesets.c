// Reads tilesets, with their tiles' images, animations and collision shapes.
#include "reader.h"

// A tileset that is being read.
typedef struct tileset_reader {
    tiled_reader *reader;
    gft_tileset *tileset;
    gft_vec2 offset;
    bool fits_grid;
    bool keeps_aspect;
    bool is_isometric; // its tiles' shapes are drawn on this grid
    gft_tile_grid grid;
} tileset_reader;

// The tile of that id, which is added if it is new. NULL on failure.
static gft_tile_data *claim_tile(const tileset_reader *set, tiled_node node, int64_t id) {
    gft_tilemap_data *map = set->reader->map;
    const int64_t number = set->tileset->first + id;
    if (number >= TILED_MAX_TILES) {
        node_fail(node, "the map's tiles are numbered past %d; use fewer tilesets",
                  TILED_MAX_TILES - 1);
        return NULL;
    }
    if (number >= map->tiles.count &&
        !node_had_room(node, gft_array_resize(&map->tiles, (size_t)number + 1))) {
        return NULL;
    }
    gft_tile_data *tile = &map->tiles.items[number];
    if (!tile->tileset.text) {
        *tile = (gft_tile_data){.tileset = set->tileset->name,
                                .id = (uint32_t)id,
                                .properties.allocator = set->reader->load->allocator};
    }
    set->tileset->count = map->tiles.count - set->tileset->first;
    return tile;
}

// How far the tile's image, with this margin, may reach out of its cell's box. It may lie on its
// side, or in a hexagonal map be turned until a corner stands out.
static float overhang_of(const gft_tile_grid *grid, const gft_tile_data *tile, float margin) {
    const float longest =
        (gft_max(tile->size.x, tile->size.y) + 2 * margin) * (grid->is_hexagonal ? 1.5f : 1);
    const float excess = gft_max(longest - gft_min(grid->size.x, grid->size.y), margin);
    return excess + gft_max(gft_abs(tile->offset.x), gft_abs(tile->offset.y));
}

static void give_image(const tileset_reader *set, gft_tile_data *tile, gft_image image,
                       gft_rect region) {
    gft_tilemap_data *map = set->reader->map;
    const gft_vec2 box = set->fits_grid ? map->grid.size : (gft_vec2){region.width, region.height};
    gft_vec2 scale = {box.x / region.width, box.y / region.height};
    if (set->keeps_aspect) {
        scale.x = scale.y = gft_min(scale.x, scale.y);
    }
    tile->image = image;
    tile->region = region;
    tile->size = (gft_vec2){region.width * scale.x, region.height * scale.y};
    tile->offset = (gft_vec2){set->offset.x * scale.x + (box.x - tile->size.x) / 2,
                              set->offset.y * scale.y - (box.y - tile->size.y) / 2};
    map->overhang = gft_max(map->overhang, overhang_of(&map->grid, tile, 0));
}

static void cut_image(const tileset_reader *set, tiled_node node) {
    gft_vec2 whole = {0};
    const gft_image image = tiled_read_image(set->reader, node, &whole);
    if (!image.index) {
        return;
    }
    const int64_t width = node_whole(node, "tilewidth", 0, 1, TILED_MAX_TILE_SIDE);
    const int64_t height = node_whole(node, "tileheight", 0, 1, TILED_MAX_TILE_SIDE);
    const int64_t margin = node_whole(node, "margin", 0, 0, TILED_MAX_TILE_SIDE);
    const int64_t spacing = node_whole(node, "spacing", 0, 0, TILED_MAX_TILE_SIDE);
    if (!width || !height) {
        node_fail(node, "the tileset has no tilewidth or no tileheight; save it again from Tiled");
        return;
    }
    const int64_t columns = ((int64_t)whole.x - margin + spacing) / (width + spacing);
    const int64_t rows = ((int64_t)whole.y - margin + spacing) / (height + spacing);
    const int64_t count = columns > 0 && rows > 0 ? columns * rows : 0;
    for (int64_t id = count; id-- > 0 && node_exists(node);) {
        gft_tile_data *tile = claim_tile(set, node, id);
        const int64_t x = margin + id % columns * (width + spacing);
        const int64_t y = margin + id / columns * (height + spacing);
        if (tile) {
            give_image(set, tile, image,
                       (gft_rect){(float)x, (float)y, (float)width, (float)height});
        }
    }
}

static void read_own_image(const tileset_reader *set, tiled_node node, gft_tile_data *tile) {
    gft_vec2 whole = {0};
    const gft_image image = tiled_read_image(set->reader, node, &whole);
    const gft_rect region = {(float)node_whole(node, "x", 0, 0, 1 << 20),
                             (float)node_whole(node, "y", 0, 0, 1 << 20),
                             (float)node_whole(node, "width", (int64_t)whole.x, 0, 1 << 20),
                             (float)node_whole(node, "height", (int64_t)whole.y, 0, 1 << 20)};
    if (image.index && region.width > 0 && region.height > 0) {
        give_image(set, tile, image, region);
    }
}

static void read_animation(const tileset_reader *set, tiled_node node, gft_tile_data *tile) {
    GFT_ARRAY(gft_tile_frame) frames = {.allocator = set->reader->load->allocator};
    uint32_t end = 0;
    for (tiled_node frame =
             node_first(node.xml ? node_child(node, "animation") : node, "frame", "animation");
         node_exists(frame); frame = node_next(frame, "frame")) {
        const gft_tile shown =
            set->tileset->first + (gft_tile)node_whole(frame, "tileid", 0, 0, TILED_MAX_TILES);
        end += (uint32_t)node_whole(frame, "duration", 0, 0, INT32_MAX - end);
        node_had_room(frame, gft_array_push(&frames, (gft_tile_frame){shown, end}));
    }
    tile->frames = frames.items;
    tile->frame_count = end ? frames.count : 0;
}

// Shapes that are drawn by hand miss their tile's edge by a part of a pixel, which would be a seam.
static void place_outline(const tileset_reader *set, const gft_tile_data *tile,
                          const tiled_object *object, tiled_figure *figure) {
    const float below = set->is_isometric ? tile->region.height - set->grid.size.y : 0;
    const bool is_round = object->shape == TILED_ELLIPSE || object->shape == TILED_CAPSULE;
    for (uint32_t i = 0; i < figure->outline.count; i++) {
        gft_vec2 *point = &figure->outline.items[i];
        *point = gft_vec2_add(tiled_turn(*point, object->rotation), figure->position);
        point->y += below;
        *point = is_round ? *point : (gft_vec2){floorf(point->x + 0.5f), floorf(point->y + 0.5f)};
    }
}

// A shape may be drawn beyond its tile's image.
static void note_overhang(gft_tilemap_data *map, const gft_tile_data *tile,
                          const tiled_points *outline) {
    const gft_vec2 whole = {tile->region.width, tile->region.height};
    for (uint32_t i = 0; whole.x > 0 && i < outline->count; i++) {
        const gft_vec2 at = outline->items[i];
        const float margin = gft_max((gft_abs(at.x / whole.x - 0.5f) - 0.5f) * tile->size.x,
                                     (gft_abs(at.y / whole.y - 0.5f) - 0.5f) * tile->size.y);
        map->shape_overhang =
            gft_max(map->shape_overhang, overhang_of(&map->grid, tile, gft_max(margin, 0)));
    }
}

static void read_shapes(const tileset_reader *set, tiled_node node, gft_tile_data *tile) {
    const gft_load *load = set->reader->load;
    GFT_ARRAY(gft_tile_shape) shapes = {.allocator = load->allocator};
    uint32_t point_count = 0;
    for (tiled_node at = node_first(node_child(node, "objectgroup"), "object", "objects");
         node_exists(at); at = node_next(at, "object")) {
        tiled_object object = {.properties.allocator = load->scratch};
        tiled_figure figure;
        tiled_read_figure(at, &object);
        if (!node_had_room(at, tiled_figure_of(&object, set->is_isometric ? &set->grid : NULL,
                                               load->allocator, &figure)) ||
            figure.outline.count < 2) {
            continue;
        }
        point_count += figure.outline.count;
        if (point_count > TILED_MAX_POINTS) {
            node_fail(at, "the tile's shapes have over %d points; simplify them", TILED_MAX_POINTS);
        }
        place_outline(set, tile, &object, &figure);
        note_overhang(set->reader->map, tile, &figure.outline);
        const gft_tile_shape shape = {
            .points = figure.outline.items,
            .point_count = figure.outline.count,
            .is_closed = figure.is_closed,
            .one_way = tiled_is_set(&object.properties, "one_way", tile->one_way)};
        node_had_room(at, gft_array_push(&shapes, shape));
    }
    tile->shapes = shapes.items;
    tile->shape_count = shapes.count;
}

// Before Tiled 1.2, JSON had the tiles under their ids, and their properties apart from them.
static void read_tile(const tileset_reader *set, tiled_node node, bool is_properties) {
    const char *key = gft_json->key(node.json);
    double id = (double)node_whole(key ? (tiled_node){0} : node, "id", 0, 0, INT32_MAX);
    if (key && !(tiled_parse_number(&key, &id) && id >= 0 && id <= INT32_MAX)) {
        node_fail(node, "expected the id of a tile as the key");
    }
    gft_tile_data *tile = node_exists(node) ? claim_tile(set, node, (int64_t)id) : NULL;
    if (!tile) {
        return;
    }
    if (is_properties) {
        tiled_read_members(node, &tile->properties);
    } else {
        tiled_read_properties(node, &tile->properties);
    }
    tile->one_way = tiled_is_set(&tile->properties, "one_way", false);
    tile->is_solid = tiled_is_set(&tile->properties, "solid", tile->one_way);
    tile->is_open = !tiled_is_set(&tile->properties, "solid", true);
    if (!is_properties) {
        tile->class_name = node_class(node, (gft_name){0});
        read_own_image(set, node, tile);
        read_animation(set, node, tile);
        read_shapes(set, node, tile);
    }
}

static void read_tiles(const tileset_reader *set, tiled_node tileset, const char *key) {
    const tiled_node all = node_child(tileset, key);
    const bool is_properties = strcmp(key, "tiles") != 0;
    for (tiled_node tile = all.json || is_properties
                               ? (tiled_node){all.document, .json = gft_json->first(all.json)}
                               : node_first(tileset, "tile", key);
         node_exists(tile); tile = node_next(tile, "tile")) {
        read_tile(set, tile, is_properties);
    }
}

static gft_name unique_name(const gft_tilemap_data *map, gft_name wanted) {
    gft_name name = wanted;
    for (uint32_t i = 0, copy = 1; i < map->tilesets.count; i++) {
        if (map->tilesets.items[i].name.text == name.text) {
            gft_error numbered;
            gft_fail(&numbered, "%.200s %u", wanted.text, ++copy);
            name = gft_names->intern(numbered.message);
        }
    }
    return name;
}

static gft_vec2 read_anchor(const tiled_reader *reader, tiled_node node) {
    static const char *const words[] = {"unspecified", "topleft",     "top",   "topright",
                                        "left",        "center",      "right", "bottomleft",
                                        "bottom",      "bottomright", NULL};
    const uint32_t choice = node_choice(node, "objectalignment", words);
    const uint32_t place = choice ? choice - 1 : reader->is_isometric ? 7 : 6;
    const uint32_t column = place % 3, row = place / 3;
    return (gft_vec2){(float)column / 2, (float)row / 2};
}

void tiled_read_tileset(tiled_reader *reader, tiled_node node, gft_tile first) {
    gft_tilemap_data *map = reader->map;
    const tiled_node offset = node_child(node, "tileoffset"), grid = node_child(node, "grid");
    tileset_reader set = {
        .reader = reader,
        .offset = {node_real(offset, "x", 0), node_real(offset, "y", 0)},
        .fits_grid = node_choice(node, "tilerendersize", (const char *[]){"tile", "grid", NULL}),
        .keeps_aspect =
            node_choice(node, "fillmode", (const char *[]){"stretch", "preserve-aspect-fit", NULL}),
        .is_isometric =
            node_choice(grid, "orientation", (const char *[]){"orthogonal", "isometric", NULL}),
        .grid = tiled_isometric_grid(
            (gft_vec2){(float)node_whole(grid, "width", 1, 1, TILED_MAX_TILE_SIDE),
                       (float)node_whole(grid, "height", 1, 1, TILED_MAX_TILE_SIDE)},
            1)};
    const tiled_tileset details = {gft_names->intern(node.document->path),
                                   read_anchor(reader, node), set.offset};
    const gft_tileset tileset = {
        .name = unique_name(map, node_name(node, "name", gft_names->intern("tileset"))),
        .first = first};
    if (map->tilesets.count == TILED_MAX_TILESETS) {
        node_fail(node, "the map has over %d tilesets; join some", TILED_MAX_TILESETS);
    }
    if (!node_exists(node) || !node_had_room(node, gft_array_push(&reader->tilesets, details) &&
                                                       gft_array_push(&map->tilesets, tileset))) {
        return;
    }
    // A tileset that has grown since the map was saved reaches into the next, which comes first.
    if (first < map->tiles.count) {
        map->tiles.count = first;
        gft_tileset *before = &map->tilesets.items[map->tilesets.count - 2];
        before->count = first - before->first;
    }
    set.tileset = &gft_array_last(&map->tilesets);
    cut_image(&set, node);
    read_tiles(&set, node, "tileproperties");
    read_tiles(&set, node, "tiles");
}

void tiled_add_tileset(tiled_reader *reader, tiled_node node, gft_tile first) {
    gft_tilemap_data *map = reader->map;
    const gft_name source = node_path(node, node_text(node, "source", NULL));
    if (map->tilesets.count && first <= gft_array_last(&map->tilesets).first) {
        node_fail(node, "its firstgid is not above that of the tileset before; put them in order");
    }
    if (!source.text) {
        tiled_read_tileset(reader, node, first);
        return;
    }
    tiled_document document;
    const tiled_node root = document_open_named(&document, node, source.text);
    if (strcmp(node_kind(root), "tileset") != 0 &&
        (*node_kind(root) || !node_has(root, "tilewidth"))) {
        node_fail(node, "%s is not a tileset; name one that Tiled has saved", source.text);
    }
    tiled_read_tileset(reader, root, first);
    document_close(&document);
}

bool tiled_check_tile(const tiled_reader *reader, tiled_node node, gft_tile tile) {
    const gft_tilemap_data *map = reader->map;
    const uint32_t number = tile & ~GFT_TILE_FLAGS;
    if (number >= map->tiles.count) {
        return node_fail(node,
                         "it uses the tile %u, but the map's tilesets end at %u; add the tileset, "
                         "or erase the tile",
                         number, map->tiles.count ? map->tiles.count - 1 : 0);
    }
    if (!gft_tilemap_tile(map, tile)) {
        node_warn(node, "it uses the tile %u, which its tileset no longer has; erase it", number);
        return false;
    }
    return true;
}
