// A level: the triangles and the gft_navmesh that a mesh is baked from, and that mesh. The mesh
// depends on those and on the obstacles that are carved now, and on nothing that came before.
#ifndef NAVIGATION_LEVEL_H
#define NAVIGATION_LEVEL_H

#include "../state.h"
#include "arena.h"
#include "detour.h"

#include <stdatomic.h>

enum { MAX_TRIANGLES = 1 << 22 };
// The furthest from the origin that anything counts, in metres along each axis.
#define MAX_COORDINATE 1e5f

GFT_STRUCT(level_input, (gft_navmesh, navmesh), (array(navigation_triangle), triangles));

typedef struct level_tile {
    uint32_t first; // of its triangles' indices in `chosen`
    uint32_t count;
    uint64_t carving; // a hash of the obstacles that it was baked with
    uint8_t *data;
    int size;
    int polygons;
} level_tile;

typedef struct level {
    level_input input;
    uint64_t hash;         // of the input; not 0
    gft_chunk_list chunks; // that the triangles had in the last capture
    grid layout;
    GFT_ARRAY(level_tile) tiles; // row by row
    GFT_ARRAY(uint32_t) chosen;
    GFT_ARRAY(gft_footprint) carved; // the obstacles that tiles are baked with
    uint64_t carving;                // a hash of those
    uint64_t retry_step;             // from which a carving that failed is tried again, or 0
    uint32_t baked_tiles;
    atomic_bool interrupted; // has level_bake stop after the tile that it is at
    bool is_baked;
    gft_error failure; // why level_bake has given up; otherwise empty
    arena *memory;
    tiled_mesh *mesh;
} level;

// Whether the point is finite, and within MAX_COORDINATE.
static inline bool point_is_sound(gft_vec3 point) {
    return gft_abs(point.x) <= MAX_COORDINATE && gft_abs(point.y) <= MAX_COORDINATE &&
           gft_abs(point.z) <= MAX_COORDINATE;
}

// The tiles from `column` and `row` up to, not including, the two ends.
typedef struct tile_range {
    uint32_t column;
    uint32_t row;
    uint32_t column_end;
    uint32_t row_end;
} tile_range;

// grid.c

// Fails, naming the field, if the component's values are out of range.
bool grid_check(const gft_navmesh *navmesh, gft_error *error);
// The part of the world that the component covers.
gft_box grid_bounds(const gft_navmesh *navmesh);
// Checks the input, which may be from a file, against the limits, and lays a grid over it.
bool grid_lay_out(grid *layout, const level_input *input, gft_error *error);
// The tiles that what is in the box can affect.
tile_range grid_tiles_near(const grid *layout, gft_box box);
// The most polygons that one of the grid's tiles may have.
int grid_max_polygons(const grid *layout);

// level.c

uint64_t level_hash_of(const level_input *input);
// Makes a level that is yet to be baked. It takes over the input's triangles, also if it fails.
level *level_create(level_input *input, gft_error *error);
// NULL is accepted.
void level_destroy(level *l);
// Sets the obstacles that are carved, and bakes again those finished tiles for which that makes a
// difference. After a failure it tries again a second later. Main thread, while level_bake is not
// running.
bool level_carve(level *l, const gft_footprint *carved, uint32_t count, gft_error *error);
// A background job that goes on baking a level until it is baked, has failed or is interrupted.
void level_bake(void *data);
uint32_t level_polygons(const level *l);

#endif
