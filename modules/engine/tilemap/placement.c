// Where cells and their tiles lie in a map.
#include "state.h"

// The point in units of two axes. It is not finite if they are parallel.
static gft_vec2 in_axes(gft_vec2 point, gft_vec2 across, gft_vec2 down) {
    const float area = gft_vec2_cross(across, down);
    return (gft_vec2){gft_vec2_cross(point, down) / area, gft_vec2_cross(across, point) / area};
}

gft_vec2 tilemap_point_before(const gft_affine *matrix, gft_vec2 point) {
    const gft_vec4 x = matrix->rows[0], y = matrix->rows[1];
    return in_axes((gft_vec2){point.x - x.w, point.y - y.w}, (gft_vec2){x.x, y.x},
                   (gft_vec2){x.y, y.y});
}

tilemap_pose tilemap_flip(const gft_tile_grid *grid, gft_tile tile, gft_vec2 size) {
    static const gft_vec2 sixths[] = {{1, 0}, {0.5f, 0.8660254f}, {-0.5f, 0.8660254f}, {-1, 0}};
    const float x = tile & GFT_TILE_FLIP_X ? -1 : 1, y = tile & GFT_TILE_FLIP_Y ? -1 : 1;
    const bool diagonal = (tile & GFT_TILE_FLIP_DIAGONAL) != 0;
    if (diagonal && !grid->is_hexagonal) {
        return (tilemap_pose){.across = {0, y * size.x}, .down = {x * size.y, 0}};
    }
    const gft_vec2 way =
        sixths[grid->is_hexagonal ? diagonal + (tile & GFT_TILE_TURN_120 ? 2 : 0) : 0];
    return (tilemap_pose){.across = gft_vec2_scale(way, x * size.x),
                          .down = gft_vec2_scale((gft_vec2){-way.y, way.x}, y * size.y)};
}

tilemap_pose tilemap_place(const gft_tile_grid *grid, gft_cell cell, gft_tile tile,
                           const gft_tile_data *data) {
    tilemap_pose pose = tilemap_flip(grid, tile, data->size);
    const bool is_swapped = (tile & GFT_TILE_FLIP_DIAGONAL) && !grid->is_hexagonal;
    const gft_vec2 box = is_swapped ? (gft_vec2){data->size.y, data->size.x} : data->size;
    const gft_vec2 corner = gft_vec2_add(gft_tile_grid_corner(grid, cell), data->offset);
    pose.center = (gft_vec2){corner.x + box.x / 2, corner.y + grid->size.y - box.y / 2};
    return pose;
}

// Beyond the reach of a map it gives a place just outside that.
static int whole_part(float number) {
    const float most = GFT_TILE_REACH + 2;
    return (int)floorf(number > -most ? gft_min(number, most) : -most);
}

// The cell whose box, before any stagger, has its top left nearest before the point.
static gft_cell cell_before(const gft_tile_grid *grid, gft_vec2 point) {
    const gft_vec2 place = in_axes(gft_vec2_sub(point, grid->origin), grid->across, grid->down);
    return (gft_cell){whole_part(place.x), whole_part(place.y)};
}

// How far the point is towards the cell's border, which is at 1.
static float share_to_border(const gft_tile_grid *grid, gft_cell cell, gft_vec2 point) {
    const gft_vec2 half = gft_vec2_scale(grid->size, 0.5f);
    const gft_vec2 way = gft_vec2_sub(point, gft_vec2_add(gft_tile_grid_corner(grid, cell), half));
    float share = 0;
    for (uint32_t i = 0; i < grid->corner_count; i++) {
        const gft_vec2 side =
            gft_vec2_sub(grid->corners[(i + 1) % grid->corner_count], grid->corners[i]);
        const float border = gft_vec2_cross(gft_vec2_sub(grid->corners[i], half), side);
        share = border != 0 ? gft_max(share, gft_vec2_cross(way, side) / border) : share;
    }
    return share;
}

gft_cell tilemap_cell_of(const gft_tile_grid *grid, gft_vec2 point) {
    const gft_cell guess = cell_before(grid, point);
    gft_cell best = guess;
    for (int i = 0; !grid->is_orthogonal && i < 9; i++) {
        const gft_cell other = {guess.x + i % 3 - 1, guess.y + i / 3 - 1};
        if (share_to_border(grid, other, point) < share_to_border(grid, best, point)) {
            best = other;
        }
    }
    return best;
}

tilemap_range tilemap_range_of(const gft_tile_grid *grid, gft_rect area) {
    const gft_vec2 before = gft_vec2_add(grid->size, grid->stagger);
    tilemap_range range = {{INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN}};
    for (int i = 0; i < 4; i++) {
        const gft_cell cell =
            cell_before(grid, (gft_vec2){i & 1 ? area.x + area.width : area.x - before.x,
                                         i & 2 ? area.y + area.height : area.y - before.y});
        range.first.x = cell.x < range.first.x ? cell.x : range.first.x;
        range.first.y = cell.y < range.first.y ? cell.y : range.first.y;
        range.last.x = cell.x > range.last.x ? cell.x : range.last.x;
        range.last.y = cell.y > range.last.y ? cell.y : range.last.y;
    }
    return range;
}
