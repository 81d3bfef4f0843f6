// Divides a map into the regions that have a collider each.
#include "borders.h"

// A region's column and row are counted from this far before the origin.
enum { REGION_CELLS = 32, FIRST_REGION = 1 << 29 };

// No edge is so long, nor so far out, that the products in merging.c overflow.
static int64_t in_units(float pixels) {
    return (int64_t)floorf(gft_clamp(pixels, -0x1p24f, 0x1p24f) * BORDER_UNITS + 0.5f);
}

border_point border_point_at(gft_vec2 origin, gft_vec2 way) {
    return (border_point){in_units(origin.x) + in_units(way.x),
                          in_units(origin.y) + in_units(way.y)};
}

static uint64_t region_along(int64_t place, float cell) {
    const int64_t side = (int64_t)cell * REGION_CELLS * BORDER_UNITS;
    return (uint64_t)(place / side - (place % side < 0) + FIRST_REGION);
}

uint64_t border_region_of(const gft_tile_grid *grid, border_point point) {
    return region_along(point.y, grid->size.y) << 32 | region_along(point.x, grid->size.x) << 1;
}

gft_rect border_region_area(const gft_tile_grid *grid, uint64_t region) {
    const gft_vec2 size = gft_vec2_scale(grid->size, REGION_CELLS);
    const int64_t column = (int64_t)((region & UINT32_MAX) >> 1) - FIRST_REGION;
    const int64_t row = (int64_t)(region >> 32) - FIRST_REGION;
    return (gft_rect){(float)column * size.x, (float)row * size.y, size.x, size.y};
}
