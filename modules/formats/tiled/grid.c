// Works out where a map's cells lie, for each of Tiled's orientations.
#include "reader.h"

enum { ORTHOGONAL, ISOMETRIC, STAGGERED, HEXAGONAL };

gft_tile_grid tiled_orthogonal_grid(gft_vec2 size) {
    return (gft_tile_grid){.size = size,
                           .across = {size.x, 0},
                           .down = {0, size.y},
                           .corners = {{0, 0}, {size.x, 0}, size, {0, size.y}},
                           .corner_count = 4,
                           .is_orthogonal = true};
}

gft_tile_grid tiled_isometric_grid(gft_vec2 size, int rows) {
    const gft_vec2 half = gft_vec2_scale(size, 0.5f);
    return (gft_tile_grid){
        .size = size,
        .origin = {floorf((float)rows * half.x) - half.x, 0},
        .across = half,
        .down = {-half.x, half.y},
        .corners = {{half.x, 0}, {size.x, half.y}, {half.x, size.y}, {0, half.y}},
        .corner_count = 4};
}

static gft_vec2 swapped(gft_vec2 point) {
    return (gft_vec2){point.y, point.x};
}

// Every other row is moved to the right. Tiled keeps to whole pixels, so an odd size loses one.
static gft_tile_grid staggered_rows(gft_vec2 size, float side) {
    const float half = floorf(size.x / 2), slant = floorf((size.y - side) / 2);
    const float width = 2 * half, step = slant + side;
    return (gft_tile_grid){
        .size = {width, step + slant},
        .across = {width, 0},
        .down = {0, step},
        .stagger = {half, 0},
        .corners =
            {{half, 0}, {width, slant}, {width, step}, {half, step + slant}, {0, step}, {0, slant}},
        .corner_count = 6};
}

static gft_tile_grid staggered_columns(gft_vec2 size, float side) {
    const gft_tile_grid rows = staggered_rows(swapped(size), side);
    gft_tile_grid grid = {.size = swapped(rows.size),
                          .across = swapped(rows.down),
                          .down = swapped(rows.across),
                          .stagger = swapped(rows.stagger),
                          .corner_count = rows.corner_count};
    for (uint32_t i = 0; i < grid.corner_count; i++) {
        grid.corners[i] = swapped(rows.corners[grid.corner_count - 1 - i]);
    }
    return grid;
}

static gft_tile_grid read_staggered(tiled_node map, gft_vec2 size, bool is_hexagonal) {
    const bool by_columns = node_choice(map, "staggeraxis", (const char *[]){"y", "x", NULL});
    const int64_t most = (int64_t)(by_columns ? size.x : size.y);
    const float side = is_hexagonal ? (float)node_whole(map, "hexsidelength", 0, 0, most) : 0;
    gft_tile_grid grid = by_columns ? staggered_columns(size, side) : staggered_rows(size, side);
    grid.staggers_even = node_choice(map, "staggerindex", (const char *[]){"odd", "even", NULL});
    grid.is_hexagonal = is_hexagonal;
    return grid;
}

static gft_tile_grid read_orthogonal(tiled_node map, gft_vec2 size) {
    const uint32_t order =
        node_choice(map, "renderorder",
                    (const char *[]){"right-down", "right-up", "left-down", "left-up", NULL});
    gft_tile_grid grid = tiled_orthogonal_grid(size);
    grid.draws_leftwards = (order & 2) != 0;
    grid.draws_upwards = (order & 1) != 0;
    return grid;
}

// The cells that stand out most are at the corners, or next to them in a staggered grid.
gft_rect tiled_grid_bounds(const gft_tile_grid *grid, gft_cell first, gft_cell last) {
    const int columns[] = {first.x, first.x + (last.x > first.x), last.x};
    const int rows[] = {first.y, first.y + (last.y > first.y), last.y};
    const int before_last[] = {last.x - (last.x > first.x), last.y - (last.y > first.y)};
    gft_box box = gft_box_empty();
    for (size_t i = 0; i < 16; i++) {
        const gft_cell cell = {i % 4 < 3 ? columns[i % 4] : before_last[0],
                               i / 4 < 3 ? rows[i / 4] : before_last[1]};
        const gft_vec2 corner = gft_tile_grid_corner(grid, cell);
        box = gft_box_grow(box, (gft_vec3){corner.x, corner.y, 0});
    }
    const gft_vec3 size = gft_box_size(box);
    return (gft_rect){box.min.x, box.min.y, size.x + grid->size.x, size.y + grid->size.y};
}

void tiled_read_grid(tiled_reader *reader, tiled_node map) {
    static const char *const needed[] = {"width", "height", "tilewidth", "tileheight"};
    for (size_t i = 0; i < GFT_COUNT(needed); i++) {
        if (!node_has(map, needed[i])) {
            node_fail(map, "the map has no %s; save it again from Tiled", needed[i]);
        }
    }
    const uint32_t orientation =
        node_choice(map, "orientation",
                    (const char *[]){"orthogonal", "isometric", "staggered", "hexagonal", NULL});
    const int64_t least = orientation >= STAGGERED ? 2 : 1;
    const gft_vec2 size = {(float)node_whole(map, "tilewidth", 2, least, TILED_MAX_TILE_SIDE),
                           (float)node_whole(map, "tileheight", 2, least, TILED_MAX_TILE_SIDE)};
    gft_tilemap_data *data = reader->map;
    data->is_infinite = node_flag(map, "infinite", false);
    data->cells = (gft_cell){(int)node_whole(map, "width", 1, !data->is_infinite, GFT_TILE_REACH),
                             (int)node_whole(map, "height", 1, !data->is_infinite, GFT_TILE_REACH)};
    reader->is_isometric = orientation == ISOMETRIC;
    data->grid = orientation == ORTHOGONAL ? read_orthogonal(map, size)
                 : reader->is_isometric    ? tiled_isometric_grid(size, data->cells.y)
                                           : read_staggered(map, size, orientation == HEXAGONAL);
}
