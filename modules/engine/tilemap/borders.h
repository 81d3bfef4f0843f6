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
} border_edge;

typedef GFT_ARRAY(border_edge) border_list;

// tile_edges.c

// Appends the edges of all the map's tiles, in no particular order. False if memory ran out, or
// they are more than `most`.
bool border_collect(const tilemap_view *view, uint32_t most, border_list *edges);

// merging.c

// Drops the edges that have solid on both sides, and joins those that continue each other. Their
// order then depends only on the shape. False if memory ran out.
bool border_merge(border_list *edges);

// colliders.c

// Gives the entity the colliders of its map, and keeps those that are right already. Returns
// whether any may have changed.
bool tilemap_update_colliders(gft_entity entity);

#endif
