// Checks a level against the limits, and works out the grid of cells and tiles that it is baked on.
#include "level.h"

// Recast keeps a height in 13 bits, and a clearance in 8.
enum {
    MAX_TILES = 16384,
    MAX_CELLS_HIGH = 8000,
    MAX_AGENT_CELLS_HIGH = 250,
    MAX_RADIUS_CELLS = 64
};
#define CELL_HEIGHT 0.4f // as a share of the cell size
#define SLACK 1e-3f      // keeps a whole number of cells from being rounded away

static bool check_range(const char *name, float value, float low, float high, gft_error *error) {
    return (value >= low && value <= high) ||
           gft_fail(error, "the navmesh's \"%s\" is %g, and must be from %g to %g", name,
                    (double)value, (double)low, (double)high);
}

static bool has_bounds(const gft_navmesh *navmesh) {
    const gft_box box = navmesh->bounds;
    return gft_vec3_length(box.min) != 0 || gft_vec3_length(box.max) != 0;
}

bool grid_check(const gft_navmesh *navmesh, gft_error *error) {
    const float cell = navmesh->cell_size, high = cell * CELL_HEIGHT;
    const gft_vec3 size = gft_box_size(navmesh->bounds);
    return check_range("cell_size", cell, 0.01f, 100, error) &&
           check_range("radius", navmesh->radius, 0, MAX_RADIUS_CELLS * cell, error) &&
           check_range("height", navmesh->height, high, MAX_AGENT_CELLS_HIGH * high, error) &&
           check_range("step_height", navmesh->step_height, 0, navmesh->height, error) &&
           check_range("slope_limit", navmesh->slope_limit, 1, 80, error) &&
           (!has_bounds(navmesh) ||
            (point_is_sound(navmesh->bounds.min) && point_is_sound(navmesh->bounds.max) &&
             size.x > 0 && size.y > 0 && size.z > 0) ||
            gft_fail(error,
                     "the navmesh's \"bounds\" need a \"max\" above their \"min\" on each axis, "
                     "within %g m of the origin",
                     (double)MAX_COORDINATE));
}

gft_box grid_bounds(const gft_navmesh *navmesh) {
    const gft_vec3 furthest = {MAX_COORDINATE, MAX_COORDINATE, MAX_COORDINATE};
    return has_bounds(navmesh) ? navmesh->bounds
                               : (gft_box){gft_vec3_scale(furthest, -1), furthest};
}

static int round_down(float value) {
    return (int)value - ((float)(int)value > value);
}

static int round_up(float value) {
    return -round_down(-value);
}

static void measure_agent(grid *layout, const gft_navmesh *navmesh) {
    const float slope = gft_radians(navmesh->slope_limit);
    layout->cell_size = navmesh->cell_size;
    layout->cell_height = navmesh->cell_size * CELL_HEIGHT;
    layout->least_up = gft_cos(slope) - SLACK;
    layout->radius = round_up(navmesh->radius / layout->cell_size - SLACK);
    layout->height = round_up(navmesh->height / layout->cell_height - SLACK);
    layout->border = layout->radius + 3;
    // On the grid a slope is a stair, whose steps must be low enough to walk up.
    const int step = round_down(navmesh->step_height / layout->cell_height + SLACK);
    const int rise = round_up(gft_tan(slope) / CELL_HEIGHT);
    layout->climb = step > rise ? step : rise;
}

// A level with nothing in it gets an extent of one point.
static bool find_extent(const level_input *input, gft_box *extent, gft_error *error) {
    gft_box all = gft_box_empty();
    for (uint32_t i = 0; i < input->triangles.count; i++) {
        for (int c = 0; c < 3; c++) {
            const gft_vec3 corner = input->triangles.items[i].corners[c];
            if (!point_is_sound(corner)) {
                return gft_fail(error, "a triangle is more than %g m from the origin",
                                (double)MAX_COORDINATE);
            }
            all = gft_box_grow(all, corner);
        }
    }
    const gft_box bounds = grid_bounds(&input->navmesh);
    *extent = (gft_box){gft_vec3_max(all.min, bounds.min), gft_vec3_min(all.max, bounds.max)};
    const gft_vec3 size = gft_vec3_sub(extent->max, extent->min);
    *extent = size.x >= 0 && size.y >= 0 && size.z >= 0 ? *extent : (gft_box){0};
    return true;
}

bool grid_lay_out(grid *layout, const level_input *input, gft_error *error) {
    gft_box extent = {0};
    if (!grid_check(&input->navmesh, error) || !find_extent(input, &extent, error)) {
        return false;
    }
    measure_agent(layout, &input->navmesh);
    // Tiles lie at whole multiples of their size, so an edit in one place moves no other.
    const float side = layout->cell_size * TILE_CELLS, high = layout->cell_height;
    const int column = round_down(extent.min.x / side), row = round_down(extent.min.z / side);
    layout->columns = (uint32_t)(round_down(extent.max.x / side) - column + 1);
    layout->rows = (uint32_t)(round_down(extent.max.z / side) - row + 1);
    layout->origin =
        (gft_vec3){(float)column * side, (float)(round_down(extent.min.y / high) - 1) * high,
                   (float)row * side};
    layout->top = extent.max.y + 2 * high;
    layout->bounds = grid_bounds(&input->navmesh);
    const gft_vec3 size = gft_box_size(extent);
    return ((uint64_t)layout->columns * layout->rows <= MAX_TILES &&
            size.y <= MAX_CELLS_HIGH * high) ||
           gft_fail(error,
                    "the static colliders span %g by %g m and are %g m high, and the most is %d "
                    "tiles of %g m square, %g m high; give the navmesh \"bounds\", or a larger "
                    "\"cell_size\"",
                    (double)size.x, (double)size.z, (double)size.y, MAX_TILES, (double)side,
                    (double)(MAX_CELLS_HIGH * high));
}

static uint32_t tile_at(const grid *layout, float offset, uint32_t limit) {
    return (uint32_t)gft_clamp(offset / (layout->cell_size * TILE_CELLS), 0, (float)limit);
}

tile_range grid_tiles_near(const grid *layout, gft_box box) {
    const float margin = (float)(layout->border + 2) * layout->cell_size;
    const float past = margin + layout->cell_size * TILE_CELLS;
    const gft_vec3 low = gft_vec3_sub(box.min, layout->origin);
    const gft_vec3 high = gft_vec3_sub(box.max, layout->origin);
    return (tile_range){tile_at(layout, low.x - margin, layout->columns),
                        tile_at(layout, low.z - margin, layout->rows),
                        tile_at(layout, high.x + past, layout->columns),
                        tile_at(layout, high.z + past, layout->rows)};
}

int grid_max_polygons(const grid *layout) {
    int polygons = 1 << POLYGON_BITS;
    for (uint32_t tiles = 1; tiles < layout->columns * layout->rows; tiles *= 2) {
        polygons /= 2;
    }
    return polygons < TILE_CELLS * TILE_CELLS ? polygons : TILE_CELLS * TILE_CELLS;
}
