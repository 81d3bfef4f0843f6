// Tile maps: Tiled's maps, drawn on the canvas, with colliders, and with their objects as entities.
//
//     {"name": "level", "tilemap": {"map": "level.tmx"}}
//
//     const gft_cell cell = gft_tilemaps->cell_at(level, "Ground", point);
//     gft_tilemaps->set(level, "Ground", cell, GFT_NO_TILE);
#ifndef GRAFT_TILEMAP_H
#define GRAFT_TILEMAP_H

#include <graft/tilemap_data.h>

// The name of the child of a map's entity that its objects are below.
#define GFT_TILE_OBJECTS "objects"

// A component that shows a map on the canvas, a unit to a pixel, with its top left at the entity.
// It moves, turns and scales with the entity, which gets the map's objects and colliders as
// descendants.
GFT_STRUCT(gft_tilemap,
    (gft_tilemap_file, map) help("A map that Tiled has saved"),
    (gft_color, tint, {1, 1, 1, 1}) help("Multiplies its tiles and images"),
    (int, layer) help("The 2D layer that lies just over the map's highest object layer"),
    (gft_plane, plane) help("The coordinates that it is placed in"),
    (uint32_t, collision_layers, 1) help("The `layers` of the tiles' colliders; 0 makes none"),
    (bool, pixel_exact, true) help("No blending between the images' pixels"));

// A tile by its tileset's name, which stays right when tilesets are added to the map or grow.
GFT_STRUCT(gft_tile_name,
    (gft_name, tileset) help("Empty for no tile"),
    (uint32_t, id) help("Within the tileset, with the flags of a gft_tile"));

// One cell that the game has set. It counts for as long as the map's file has `was` there.
GFT_STRUCT(gft_tile_change,
    (gft_cell, cell) help("Its column and row"),
    (gft_tile_name, was) help("What the file had there"),
    (gft_tile_name, tile) help("What the game has put there"));

// The cells that the game has set in one chunk of one layer.
GFT_STRUCT(gft_tile_chunk_changes,
    (uint32_t, layer_id) help("As the map's file has it"),
    (array(gft_tile_change), cells) help("Each cell at most once"));

// A component that holds what gft_tilemaps->set has done to its entity's map, for saves and the
// timeline. Remove it to have the map as its file says.
GFT_STRUCT(gft_tile_changes,
    (gft_tilemap_file, map) help("The map that they were made to"),
    (map(gft_tile_chunk_changes), chunks) help("By gft_tile_chunk_key"));

// A component of each entity that has been made from an object of a map.
GFT_STRUCT(gft_tile_object,
    (uint32_t, id) help("As Tiled shows it"),
    (gft_name, class_name) help("Its own, or that of its template or its tile"),
    (gft_name, layer) help("The name of its object layer"),
    (gft_vec2, size) help("Of a rectangle, an ellipse or a tile, whose centre is at the entity"),
    (array(gft_vec2), points) help("Of a polygon or a polyline, in the entity's own space"),
    (array(gft_tile_property), properties) help("Those that fill no component"));

// A component that draws a tile of the map that its entity is below, centred on the entity. An
// object that shows a tile has one. It is not drawn if the entity also has a gft_sprite.
GFT_STRUCT(gft_tile_sprite,
    (uint32_t, tile) help("A gft_tile of the map"),
    (gft_vec2, size) help("At which it is drawn"),
    (uint32_t, layer_id) help("Of the object layer whose order, tint and parallax it takes"),
    (uint32_t, order) help("Among that layer's tiles, after any sorting by Y"),
    (gft_color, tint, {1, 1, 1, 1}) help("Multiplies the tile"));

// A component that keeps its entity's gft_text on the plane of the map that it is below, and among
// that map's layers. A text object has one.
GFT_STRUCT(gft_tile_text, (int, layer) help("From the `layer` of the gft_tilemap"));

// The tiles of the entities that have a gft_tilemap. A layer is given by its name, or as
// "GROUP/NAME"; NULL is the lowest tile layer. An unknown name logs an error, once.
GFT_INTERFACE(tilemaps, 1,
    // The tile in a cell, with the game's changes. GFT_NO_TILE for an empty cell, a cell outside the
    // map, or an entity that has no map. Main thread, and systems that declare
    // `looks_up(gft_tile_changes)`.
    (gft_tile, get, (gft_entity map, const char *layer, gft_cell cell)),
    // Puts a tile in a cell; GFT_NO_TILE empties it. The colliders follow before the next fixed step.
    // False for a cell outside a finite map, and with an error in the log if there is no such map,
    // layer or tile, or memory ran out. Main thread, serial systems and observers.
    (bool, set, (gft_entity map, const char *layer, gft_cell cell, gft_tile tile)),
    // The cell of a layer that holds a point of the world, without parallax. Main thread, and
    // systems that may call gft_world_matrix.
    (gft_cell, cell_at, (gft_entity map, const char *layer, gft_vec2 point)),
    // The centre of a layer's cell in the world, without parallax. Main thread, and systems that may
    // call gft_world_matrix.
    (gft_vec2, center_of, (gft_entity map, const char *layer, gft_cell cell)),
    // The tile that has this id in the tileset of this name; GFT_NO_TILE if there is none. Main
    // thread and systems.
    (gft_tile, tile, (gft_entity map, const char *tileset, uint32_t id)),
    // The first tile of this class; GFT_NO_TILE if there is none. It searches all the tiles. Main
    // thread and systems.
    (gft_tile, find, (gft_entity map, const char *class_name)),
    // What a tile is: its class, its properties and more. It is never NULL, is all zero for no tile,
    // and is valid until the frame ends. Main thread and systems.
    (const gft_tile_data *, info, (gft_entity map, gft_tile tile)),
    // Makes at once the objects and the colliders that are due, which otherwise happens before each
    // fixed step and after `update`. Main thread, outside systems, observers and `defer`.
    (void, refresh, (void)));

#endif
