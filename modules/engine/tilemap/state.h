// What the files of the tilemap module share. Each calls only those that are listed before it here.
// All that decides the world is in components, so the module has nothing of its own to capture.
#ifndef TILEMAP_STATE_H
#define TILEMAP_STATE_H

#include <graft/canvas.h>
#include <graft/collision.h>
#include <graft/memory.h>
#include <graft/module.h>
#include <graft/scene_files.h>
#include <graft/tilemap.h>
#include <graft/types.h>

enum { TILEMAP_CHUNK_CELLS = GFT_TILE_CHUNK_SIDE * GFT_TILE_CHUNK_SIDE };

// The collider of the ground, or of the platforms, in one region of a map.
GFT_STRUCT(tilemap_collider,
    (uint64_t, key) help("Its region's, plus one for platforms"),
    (gft_entity, entity) help("That has it"));

// A component that lists what has been made for its entity's gft_tilemap.
GFT_STRUCT(tilemap_parts,
    (gft_tilemap_file, map) help("That they were made from"),
    (bool, has_objects) help("They have been made, though the game may have destroyed them since"),
    (gft_entity, objects) help("The entity above them"),
    (uint64_t, source) help("A hash of all that the colliders were made from; 0 makes them again"),
    (array(tilemap_collider), colliders) help("In the order of their keys"),
    (array(uint64_t), stale_regions) help("Where tiles have been set since they were made"));

GFT_STATE(tilemap_state, tilemap,
    (gft_query, maps),
    (gft_query, leftovers), // the parts of entities that have lost their gft_tilemap
    (gft_query, sprites),
    (gft_query, texts),
    (uint64_t, reported)); // a bit for the hash of each mistaken name that is in the log; atomic

// An entity's map, with the game's changes. It is valid until the world next changes.
typedef struct tilemap_view {
    const gft_tilemap *component;
    const gft_tilemap_data *map;     // NULL if the entity has none, or it has not loaded
    const gft_tile_changes *changes; // may be NULL
} tilemap_view;

// The cells from `first` to `last`.
typedef struct tilemap_range {
    gft_cell first;
    gft_cell last;
} tilemap_range;

// Where a tile's image lies: its centre, and the ways from its left edge to its right and from its
// top to its bottom.
typedef struct tilemap_pose {
    gft_vec2 center;
    gft_vec2 across;
    gft_vec2 down;
} tilemap_pose;

static inline gft_vec2 tilemap_direction(const gft_affine *matrix, gft_vec2 way) {
    const gft_vec3 result = gft_affine_direction(matrix, (gft_vec3){way.x, way.y, 0});
    return (gft_vec2){result.x, result.y};
}

static inline gft_vec2 tilemap_point(const gft_affine *matrix, gft_vec2 point) {
    return gft_vec2_add(tilemap_direction(matrix, point),
                        (gft_vec2){matrix->rows[0].w, matrix->rows[1].w});
}

// placement.c

// The point that the matrix takes to this one, in the plane of X and Y.
gft_vec2 tilemap_point_before(const gft_affine *matrix, gft_vec2 point);
// A tile's image of this size, with its flags applied, about the origin.
tilemap_pose tilemap_flip(const gft_tile_grid *grid, gft_tile tile, gft_vec2 size);
// Where a tile layer has the image of `data`, with the flags of `tile`, in a cell.
tilemap_pose tilemap_place(const gft_tile_grid *grid, gft_cell cell, gft_tile tile,
                           const gft_tile_data *data);
// The cell that holds a point of a layer.
gft_cell tilemap_cell_of(const gft_tile_grid *grid, gft_vec2 point);
// A range with every cell whose box meets a rectangle of a layer.
tilemap_range tilemap_range_of(const gft_tile_grid *grid, gft_rect area);

// view.c

tilemap_view tilemap_view_of(gft_entity entity);
// The nearest entity with a gft_tilemap, from this one upwards, or null.
gft_entity tilemap_above(gft_entity entity);
// The number of the 2D layer that lies so far from the component's own.
int tilemap_canvas_layer(const gft_tilemap *component, int draw_layer);
gft_tile_name tilemap_name_tile(const gft_tilemap_data *map, gft_tile tile);
// GFT_NO_TILE if the map has no such tile.
gft_tile tilemap_named_tile(const gft_tilemap_data *map, gft_tile_name name);
// What the map's file has in a cell.
gft_tile tilemap_stated_tile(const gft_tile_layer *layer, gft_cell cell);
gft_tile tilemap_tile_at(const tilemap_view *view, const gft_tile_layer *layer, gft_cell cell);
typedef void (*tilemap_chunk_fn)(const gft_tile_chunk *chunk, void *context);
// Visits a layer's chunks that meet the range, with the game's changes, in no particular order.
void tilemap_each_chunk(const tilemap_view *view, const gft_tile_layer *layer, tilemap_range range,
                        tilemap_chunk_fn visit, void *context);
// Whether the tile adds to the colliders when it is in this layer.
bool tilemap_collides(const gft_tilemap_data *map, const gft_tile_layer *layer, gft_tile tile);

// Those of borders.h come here.

// tiles.c: the calls of <graft/tilemap.h>

gft_tile tilemap_get(gft_entity map, const char *layer, gft_cell cell);
bool tilemap_set(gft_entity map, const char *layer, gft_cell cell, gft_tile tile);
gft_cell tilemap_cell_at(gft_entity map, const char *layer, gft_vec2 point);
gft_vec2 tilemap_center_of(gft_entity map, const char *layer, gft_cell cell);
gft_tile tilemap_tile(gft_entity map, const char *tileset, uint32_t id);
gft_tile tilemap_find(gft_entity map, const char *class_name);
const gft_tile_data *tilemap_info(gft_entity map, gft_tile tile);

// drawing.c

// Draws what is in sight of every map.
void tilemap_draw(void);

// parts.c

// Brings the objects and the colliders of every map up to date.
void tilemap_update_parts(void);

#endif
