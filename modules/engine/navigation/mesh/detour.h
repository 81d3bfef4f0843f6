// Joins tiles into a mesh, and searches it, with Detour. Its objects live in arenas, and go with
// them.
#ifndef NAVIGATION_DETOUR_H
#define NAVIGATION_DETOUR_H

#include "recast.h"

// Detour numbers a polygon with this many bits, for its tile and its place there.
enum { POLYGON_BITS = 22 };

typedef struct tiled_mesh tiled_mesh;
// The memory for one search at a time.
typedef struct searcher searcher;

// A point on the mesh. `polygon` is 0 if there is none, and is good until a tile is replaced.
typedef struct mesh_place {
    gft_vec3 point;
    uint32_t polygon;
} mesh_place;

// Has Detour allocate through arena_allocate, or as it does by itself.
GFT_EXTERN void detour_use_arenas(bool use);
// Makes a mesh with no tiles, or returns NULL. Call it within arena_run.
GFT_EXTERN tiled_mesh *detour_create_mesh(const grid *layout, int max_polygons_in_tile);
// Replaces a tile with `data`, which may be NULL, and must last while it is in the mesh.
GFT_EXTERN bool detour_set_tile(tiled_mesh *mesh, int column, int row, uint8_t *data, int size);
// Calls `visit` for each edge of a tile's polygons, and once for those that two share.
GFT_EXTERN void detour_edges(const tiled_mesh *mesh, int column, int row, gft_edge_fn visit,
                             void *context);

// Makes a searcher, or returns NULL. Call it within arena_run.
GFT_EXTERN searcher *detour_create_searcher(void);
// Has the searcher search this mesh from now on. It takes no memory.
GFT_EXTERN void detour_bind(searcher *search, const tiled_mesh *mesh);
// The nearest place on the polygons that meet a box of these half sizes round the point.
GFT_EXTERN mesh_place detour_nearest(const searcher *search, gft_vec3 point, gft_vec3 half);
// Writes a path's points, of which there is room for at least one. It leaves `length` at 0.
GFT_EXTERN gft_route detour_path(searcher *search, mesh_place from, mesh_place to, gft_vec3 *points,
                                 uint32_t capacity);
// Walks straight towards `to`, as seen from above, and writes where that ends. False if that is at
// a border of the mesh.
GFT_EXTERN bool detour_walk(const searcher *search, mesh_place from, gft_vec3 to, gft_vec3 *stop);

#endif
