// A map that is being read. Each of these files calls only those that are listed before it here,
// and document.h.
#ifndef TILED_READER_H
#define TILED_READER_H

#include "document.h"

#include <graft/tilemap.h>

enum {
    TILED_MAX_CELLS = 1 << 25, // in all layers, which bounds what is decompressed
    TILED_MAX_TILES = 1 << 18,
    TILED_MAX_TILE_SIDE = 16384,
    TILED_MAX_TILESETS = 1024,
    TILED_MAX_LAYERS = 1024,
    TILED_MAX_OBJECTS = 65535,
    TILED_MAX_CLASSES = 1024,
    TILED_MAX_POINTS = 4096,          // of one polygon, and of all the shapes of one tile
    TILED_MAX_PROPERTIES = 1024,      // of one thing
    TILED_MAX_COPIES = 1 << 20,       // of properties and points, which objects take from templates
    TILED_MAX_KEYED_PIXELS = 1 << 26, // in all the images that have a transparent colour
};

typedef GFT_ARRAY(gft_vec2) tiled_points;

// An image that the map uses. Until the load's second step, a gft_image in the map's data has the
// number of one of these, from 1, as its index.
typedef struct tiled_image {
    gft_name path;        // from the map's folder
    gft_bytes embedded;   // a file within the map's, if it has no path
    gft_image_data keyed; // its pixels, if it has a transparent colour
    gft_vec2 size;        // once it has had to be measured
    gft_image handle;
} tiled_image;

// What objects need of a tileset.
typedef struct tiled_tileset {
    gft_name source; // its file, from the map's folder
    gft_vec2 anchor; // the point of a tile object that is at its position, from 0 to 1 each way
    gft_vec2 offset;
} tiled_tileset;

typedef enum tiled_shape {
    TILED_RECTANGLE,
    TILED_ELLIPSE,
    TILED_CAPSULE,
    TILED_POINT,
    TILED_POLYGON,
    TILED_POLYLINE,
    TILED_TEXT,
} tiled_shape;

// An object as its file has it: of an object layer, of a template, or a collision shape of a tile.
typedef struct tiled_object {
    uint32_t id;
    gft_name name;
    gft_name class_name;
    gft_name place;  // its file and line
    gft_name prefab; // the path that its class stands for, if any
    uint32_t layer;  // an index into the map's layers
    tiled_shape shape;
    gft_vec2 position;
    gft_vec2 size;
    float rotation; // degrees clockwise, about the position
    float opacity;
    gft_tile tile;
    bool visible;
    bool collides;
    bool needs_alias; // another refers to it, and its name cannot lead to it
    tiled_points points;
    const gft_text *text;
    gft_tile_properties properties;
} tiled_object;

// An object's shape where it is seen, in the space of the entity that it becomes.
typedef struct tiled_figure {
    gft_vec2 position;    // of the entity
    tiled_points outline; // empty for a point
    bool is_closed;
    bool is_upright; // it is a rectangle, an ellipse or a capsule about the position
} tiled_figure;

typedef struct tiled_reader {
    gft_load *load;
    tiled_progress progress;
    gft_tilemap_data *map;
    bool is_isometric;
    uint64_t cells_read;
    uint64_t chunk_count;
    uint64_t copies;
    uint64_t keyed_pixels;
    GFT_ARRAY(tiled_image) images;
    GFT_ARRAY(tiled_tileset) tilesets; // as the map's
    GFT_ARRAY(tiled_object) objects;
    GFT_MAP(uint32_t) image_numbers; // by their paths and colours
    GFT_MAP(tiled_object) templates; // by their paths
    GFT_MAP(gft_name) prefabs;       // by their classes; empty for one that has none
} tiled_reader;

// grid.c

// Reads the grid and the size of a map.
void tiled_read_grid(tiled_reader *reader, tiled_node map);
gft_tile_grid tiled_orthogonal_grid(gft_vec2 size);
// An isometric grid with so many rows, of which the first is at the top right.
gft_tile_grid tiled_isometric_grid(gft_vec2 size, int rows);
// The box around the cells from `first` to `last`.
gft_rect tiled_grid_bounds(const gft_tile_grid *grid, gft_cell first, gft_cell last);

// properties.c

// Appends the members of a JSON object to the list.
void tiled_read_members(tiled_node object, gft_tile_properties *list);
// Appends the node's custom properties to the list.
void tiled_read_properties(tiled_node node, gft_tile_properties *list);
// Whether the list has this property and it is true; `absent` if it has none.
bool tiled_is_set(const gft_tile_properties *list, const char *name, bool absent);

// images.c

// The image of a tileset, a tile or a layer; null if it has none. `size` may be NULL.
gft_image tiled_read_image(tiled_reader *reader, tiled_node owner, gft_vec2 *size);
// Loads the images, and puts their handles in the map. Main thread.
void tiled_load_images(tiled_reader *reader);

// figures.c

// Reads an object's place, shape and properties over what `object` has.
void tiled_read_figure(tiled_node node, tiled_object *object);
// Where the object is seen. `isometric` is the grid that it is projected by, or NULL. False if
// memory ran out.
bool tiled_figure_of(const tiled_object *object, const gft_tile_grid *isometric,
                     gft_allocator allocator, tiled_figure *figure);
// A point turned clockwise about the origin.
gft_vec2 tiled_turn(gft_vec2 point, float degrees);

// tilesets.c

// Adds a tileset that is all in this node, with its first tile under that number.
void tiled_read_tileset(tiled_reader *reader, tiled_node node, gft_tile first);
// Adds the tileset that a map's or a template's node has or names.
void tiled_add_tileset(tiled_reader *reader, tiled_node node, gft_tile first);
// Whether the map has this tile. If not, that is a warning or a failure at the node.
bool tiled_check_tile(const tiled_reader *reader, tiled_node node, gft_tile tile);

// decompress.c

// Fills `out` with just `size` bytes. `method` is "zlib", "gzip" or "zstd". False, with the cause,
// if the data is damaged or has another size.
bool tiled_decompress(const char *method, gft_bytes data, uint8_t *out, size_t size,
                      gft_error *error);

// cells.c

// Reads the cells of a tile layer.
void tiled_read_cells(tiled_reader *reader, tiled_node node, gft_tile_layer *layer);
// Puts a tile in a layer. False, having failed at the node, if there is no room.
bool tiled_put_tile(tiled_reader *reader, tiled_node node, gft_tile_layer *layer, gft_cell cell,
                    gft_tile tile);

// objects.c

// Reads the objects of the map's last layer.
void tiled_read_objects(tiled_reader *reader, tiled_node node);

// layers.c

// Reads all the layers of a map.
void tiled_read_layers(tiled_reader *reader, tiled_node map);
// Gives a map that has only a tileset a grid and one layer, which shows each tile once.
void tiled_lay_out_tiles(tiled_reader *reader, tiled_node tileset);

// fingerprint.c

uint64_t tiled_fingerprint(const gft_tilemap_data *map);

// components.c

// The objects of a map as they are written for the scene module.
typedef struct tiled_writer {
    tiled_reader *reader;
    gft_json_writer *out;
    GFT_MAP(uint32_t) by_id;       // an object's index
    GFT_MAP(uint32_t) name_counts; // how many objects have a name
    bool has_new_alias;            // so all must be written again
} tiled_writer;

// Writes a component with only this field, which goes over whatever else the entity has of it.
void tiled_write_field(gft_json_writer *out, const char *component, const char *field,
                       const gft_type *type, const void *value);
// The name of an object's entity.
gft_name tiled_entity_name(const tiled_object *object);
// Whether a property is meant for a component that a module in the run declares.
bool tiled_fills_component(const gft_tile_property *property);
// Writes a property as a component of an entity, if it is meant as one.
void tiled_write_property(tiled_writer *writer, const gft_tile_property *property);

// colliders.c

// Writes the object's collider, if it has one. False if memory ran out.
bool tiled_write_collider(const tiled_writer *writer, const tiled_object *object,
                          const tiled_figure *figure);

// entities.c

// Makes the map's prefab of its objects. False, with the load's error, on failure. Main thread.
bool tiled_embed_objects(tiled_reader *reader);

#endif
