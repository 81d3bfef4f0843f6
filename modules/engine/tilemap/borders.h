// The borders of what is solid in a map, from which its colliders are made. They are worked out in
// whole numbers, so that edges which meet do so exactly.
#ifndef TILEMAP_BORDERS_H
#define TILEMAP_BORDERS_H

#include "state.h"

// The units to a pixel.
enum { BORDER_UNITS = 16 };

typedef struct border_point {
    int64_t x, y;
} border_point;

typedef enum border_kind {
    BORDER_SOLID,   // of an area, which is on its right as it is seen on the canvas
    BORDER_THIN,    // a line with no area
    BORDER_ONE_WAY, // the top of a platform, from left to right
} border_kind;

typedef struct border_edge {
    border_point from, to;
    border_kind kind;
    uint64_t region; // once it has been merged
} border_edge;

typedef GFT_ARRAY(border_edge) border_list;

// regions.c

// The sum of two points, each of which is rounded by itself.
border_point border_point_at(gft_vec2 origin, gft_vec2 way);
// The key of the region that holds a point. It is even.
uint64_t border_region_of(const gft_tile_grid *grid, border_point point);
gft_rect border_region_area(const gft_tile_grid *grid, uint64_t region);

// tile_edges.c

// Appends, in no particular order, the edges of at least the tiles whose cells meet an area, or of
// all if that is NULL. False if memory ran out, or they are more than `most`.
bool border_collect(const tilemap_view *view, const gft_rect *area, uint32_t most,
                    border_list *edges);

// merging.c

// Drops the edges that have solid on both sides, and joins those that continue each other within a
// region. Their order then depends only on the shape. False if memory ran out.
bool border_merge(const gft_tile_grid *grid, border_list *edges);

// colliders.c

// Notes that a cell has changed, so that the colliders around it are made again.
void tilemap_mark_cell(gft_entity entity, const gft_tilemap_data *map, const gft_tile_layer *layer,
                       gft_cell cell);
// Gives the entity the colliders of its map, and keeps those that are right already. Returns
// whether any may have changed.
bool tilemap_update_colliders(gft_entity entity);

#endif
