// Lists the edges of a map's tiles. Tiles that fill their cells are the bulk of most maps, so those
// are first joined as bits, and only the edges around them are listed.
#include "borders.h"

// The full cells of one chunk, in all the layers that have no offset.
typedef struct full_cells {
    gft_cell first;
    uint16_t rows[GFT_TILE_CHUNK_SIDE];    // a bit for each column
    uint16_t columns[GFT_TILE_CHUNK_SIDE]; // a bit for each row
} full_cells;

typedef struct collector {
    const gft_tilemap_data *map;
    const gft_tile_layer *layer;
    border_list *edges;
    GFT_MAP(full_cells) full;
    uint32_t most;
    bool failed;
    gft_tile last_tile; // whose filling of its cell is known
    bool last_fills;
} collector;

// A platform is only the edges that face upwards.
static void add_edge(collector *all, border_edge edge) {
    if (edge.kind == BORDER_ONE_WAY ? edge.from.x < edge.to.x
                                    : edge.from.x != edge.to.x || edge.from.y != edge.to.y) {
        all->failed =
            all->failed || all->edges->count >= all->most || !gft_array_push(all->edges, edge);
    }
}

// The frame has the place of the shape's origin, and the ways of one unit of its X and of its Y.
static void add_shape(collector *all, const gft_tile_shape *shape, tilemap_pose frame) {
    const float winding =
        shape->is_closed ? gft_tile_shape_winding(shape) * gft_vec2_cross(frame.across, frame.down)
                         : 0;
    const border_kind kind = shape->one_way || all->layer->one_way ? BORDER_ONE_WAY
                             : winding != 0                        ? BORDER_SOLID
                                                                   : BORDER_THIN;
    const gft_vec2 origin = gft_vec2_add(frame.center, all->layer->offset);
    border_point before = {0};
    for (uint32_t i = 0; i < shape->point_count + shape->is_closed && !all->failed; i++) {
        const gft_vec2 point = shape->points[i % shape->point_count];
        const border_point at =
            border_point_at(origin, gft_vec2_add(gft_vec2_scale(frame.across, point.x),
                                                 gft_vec2_scale(frame.down, point.y)));
        const bool is_reversed = winding != 0 ? winding < 0 : at.x < before.x;
        if (i > 0) {
            add_edge(all, is_reversed ? (border_edge){at, before, kind, 0}
                                      : (border_edge){before, at, kind, 0});
        }
        before = at;
    }
}

// Where the points of a tile's shapes go.
static tilemap_pose frame_of(const gft_tile_grid *grid, gft_cell cell, gft_tile tile,
                             const gft_tile_data *data) {
    const tilemap_pose pose = tilemap_place(grid, cell, tile, data);
    return (tilemap_pose){
        gft_vec2_sub(pose.center, gft_vec2_scale(gft_vec2_add(pose.across, pose.down), 0.5f)),
        {pose.across.x / data->region.width, pose.across.y / data->region.width},
        {pose.down.x / data->region.height, pose.down.y / data->region.height}};
}

static void add_tile(collector *all, gft_cell cell, gft_tile tile, const gft_tile_data *data) {
    const gft_tile_grid *grid = &all->map->grid;
    if (!data->shape_count) {
        const gft_tile_shape whole = {grid->corners, grid->corner_count, true, data->one_way, {0}};
        add_shape(all, &whole, (tilemap_pose){gft_tile_grid_corner(grid, cell), {1, 0}, {0, 1}});
    }
    for (uint32_t i = 0; i < data->shape_count && data->region.width > 0; i++) {
        add_shape(all, &data->shapes[i], frame_of(grid, cell, tile, data));
    }
}

// Whether the tile is solid in just the rectangle of its cell.
static bool fills_cell(const gft_tile_grid *grid, gft_tile tile, const gft_tile_data *data) {
    if (!data->shape_count) {
        return !data->one_way;
    }
    const gft_tile_shape *shape = data->shapes;
    if (data->shape_count > 1 || shape->point_count != 4 || !shape->is_closed || shape->one_way ||
        data->region.width == 0) {
        return false;
    }
    const tilemap_pose frame = frame_of(grid, (gft_cell){0}, tile, data);
    uint32_t corners = 0;
    for (uint32_t i = 0; i < 4; i++) {
        const gft_vec2 at = gft_vec2_add(
            frame.center, gft_vec2_add(gft_vec2_scale(frame.across, shape->points[i].x),
                                       gft_vec2_scale(frame.down, shape->points[i].y)));
        for (uint32_t k = 0; k < 4; k++) {
            corners |= (uint32_t)(at.x == grid->corners[k].x && at.y == grid->corners[k].y) << k;
        }
    }
    return corners == 15 && gft_tile_shape_winding(shape) != 0;
}

static void add_chunk(const gft_tile_chunk *chunk, void *context) {
    collector *all = context;
    const gft_tile_layer *layer = all->layer;
    const bool is_aligned = all->map->grid.is_orthogonal && layer->offset.x == 0 &&
                            layer->offset.y == 0 && !layer->one_way;
    full_cells *full = NULL;
    for (int i = 0; i < TILEMAP_CHUNK_CELLS && !all->failed; i++) {
        const gft_tile tile = chunk->tiles[i];
        if (!tile || !tilemap_collides(all->map, layer, tile)) {
            continue;
        }
        const int x = i % GFT_TILE_CHUNK_SIDE, y = i / GFT_TILE_CHUNK_SIDE;
        const gft_tile_data *data = gft_tilemap_tile(all->map, tile);
        if (is_aligned && tile != all->last_tile) {
            all->last_tile = tile;
            all->last_fills = fills_cell(&all->map->grid, tile, data);
        }
        if (!is_aligned || !all->last_fills) {
            add_tile(all, (gft_cell){chunk->first.x + x, chunk->first.y + y}, tile, data);
            continue;
        }
        full = full ? full : gft_map_put(&all->full, gft_tile_chunk_key(0, chunk->first));
        all->failed |= !full;
        if (full) {
            full->first = chunk->first;
            full->rows[y] |= (uint16_t)(1 << x);
            full->columns[x] |= (uint16_t)(1 << y);
        }
    }
}

// Adds an edge for each run of bits, on the line before row or column number `line`.
static void add_runs(collector *all, gft_cell first, bool by_rows, int line, uint32_t bits,
                     bool forwards) {
    const gft_tile_grid *grid = &all->map->grid;
    for (int start = 0, end; bits >> start; start = end + 1) {
        for (end = start; bits >> end & 1;) {
            end++;
        }
        if (end > start) {
            const gft_cell cells[] = {
                {first.x + (by_rows ? start : line), first.y + (by_rows ? line : start)},
                {first.x + (by_rows ? end : line), first.y + (by_rows ? line : end)}};
            add_edge(
                all,
                (border_edge){
                    border_point_at(gft_tile_grid_corner(grid, cells[!forwards]), (gft_vec2){0}),
                    border_point_at(gft_tile_grid_corner(grid, cells[forwards]), (gft_vec2){0}),
                    BORDER_SOLID, 0});
        }
    }
}

static void add_full_cells(collector *all, const full_cells *full, bool by_rows) {
    const uint16_t *lines = by_rows ? full->rows : full->columns;
    for (int line = 0; line <= GFT_TILE_CHUNK_SIDE; line++) {
        const uint32_t before = line > 0 ? lines[line - 1] : 0;
        const uint32_t after = line < GFT_TILE_CHUNK_SIDE ? lines[line] : 0;
        add_runs(all, full->first, by_rows, line, after & ~before, by_rows);
        add_runs(all, full->first, by_rows, line, before & ~after, !by_rows);
    }
}

static tilemap_range range_of(const gft_tilemap_data *map, const gft_tile_layer *layer,
                              const gft_rect *area) {
    if (!area) {
        return (tilemap_range){{-GFT_TILE_REACH, -GFT_TILE_REACH},
                               {GFT_TILE_REACH, GFT_TILE_REACH}};
    }
    return tilemap_range_of(&map->grid,
                            (gft_rect){area->x - layer->offset.x, area->y - layer->offset.y,
                                       area->width, area->height});
}

bool border_collect(const tilemap_view *view, const gft_rect *area, uint32_t most,
                    border_list *edges) {
    collector all = {.map = view->map, .edges = edges, .most = most};
    for (uint32_t i = 0; i < view->map->layers.count; i++) {
        all.layer = &view->map->layers.items[i];
        if (all.layer->kind == GFT_TILE_LAYER_TILES && all.layer->collides) {
            tilemap_each_chunk(view, all.layer, range_of(view->map, all.layer, area), add_chunk,
                               &all);
        }
    }
    for (uint32_t slot = 0; slot < all.full.capacity; slot++) {
        if (gft_map_used(&all.full, slot)) {
            add_full_cells(&all, &all.full.items[slot], true);
            add_full_cells(&all, &all.full.items[slot], false);
        }
    }
    gft_map_free(&all.full);
    return !all.failed;
}
