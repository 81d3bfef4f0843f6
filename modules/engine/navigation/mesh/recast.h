// Bakes one tile of a mesh with Recast.
#ifndef NAVIGATION_RECAST_H
#define NAVIGATION_RECAST_H

#include <graft/navigation.h>

// The cells along a tile's side.
enum { TILE_CELLS = 64 };

// A triangle of a static collider. Those of one convex collider follow one another.
GFT_STRUCT(navigation_triangle,
    (fixed(gft_vec3, 3), corners),
    (uint32_t, solid)); // which convex collider it bounds, from 1; 0 for a mesh's

// The grid that a level is baked on, and an agent's measures in its cells.
typedef struct grid {
    gft_vec3 origin;
    float top;
    float cell_size;
    float cell_height;
    float least_up; // the Y of the normal of the steepest ground
    int radius;
    int height;
    int climb;
    int border;       // the cells round a tile that decide what is in it
    uint32_t columns; // of tiles, along X
    uint32_t rows;    // of tiles, along Z
    gft_box bounds;   // outside which nothing is walked on
} grid;

// What a tile is baked from, and the result.
typedef struct tile_bake {
    const grid *layout;
    int column;
    int row;
    const navigation_triangle *triangles;
    const uint32_t *chosen; // rising indices of those that reach the tile or its border
    uint32_t chosen_count;
    const gft_footprint *carved;
    uint32_t carved_count;
    uint8_t *data; // for Detour, in the arena; NULL if nothing can be walked on
    int size;
    int polygons;
} tile_bake;

// Has Recast allocate through arena_allocate, or as it does by itself.
GFT_EXTERN void recast_use_arenas(bool use);
// Bakes a tile_bake. Call it through arena_run.
GFT_EXTERN bool recast_bake_tile(void *context);

#endif
