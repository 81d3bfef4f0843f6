// A tile map as a loader makes it: its grid, its tiles and its layers. To use one in a game, see
// <graft/tilemap.h>. Lengths are in the map's pixels, with Y down.
#ifndef GRAFT_TILEMAP_DATA_H
#define GRAFT_TILEMAP_DATA_H

#include <graft/draw.h>
#include <graft/map.h>
#include <graft/scene.h>

// A tile's number within its map, which Tiled calls its global id, plus any of the flags below.
typedef uint32_t gft_tile;
// The gft_tile of an empty cell.
#define GFT_NO_TILE 0u
// The flag of a gft_tile that is mirrored from left to right.
#define GFT_TILE_FLIP_X 0x80000000u
// The flag of a gft_tile that is mirrored from top to bottom.
#define GFT_TILE_FLIP_Y 0x40000000u
// The flag of a gft_tile whose X and Y are swapped before it is mirrored. In a hexagonal map it is
// instead turned by 60 degrees clockwise, after it is mirrored.
#define GFT_TILE_FLIP_DIAGONAL 0x20000000u
// The flag of a gft_tile in a hexagonal map that is turned by 120 degrees clockwise.
#define GFT_TILE_TURN_120 0x10000000u
// All the flags of a gft_tile.
#define GFT_TILE_FLAGS 0xf0000000u

// The cells along each side of a chunk, the most that a cell's column or row may be from 0, and the
// highest id of a layer.
enum { GFT_TILE_CHUNK_SIDE = 16, GFT_TILE_REACH = 1000000, GFT_TILE_MAX_LAYER_ID = 1000000 };

// A cell's column and row. In an infinite map they may be negative.
GFT_STRUCT(gft_cell,
    (int, x) help("The column"),
    (int, y) help("The row"));

// A custom property. A member of a class is named "PROPERTY.MEMBER".
GFT_STRUCT(gft_tile_property,
    (gft_name, name) help("As Tiled shows it"),
    (gft_name, text) help("Of a string, a file or a colour; or \"true\" or \"false\""),
    (double, number) help("Of a number; 1 for true; or the id of an object"));

// A list of custom properties, which belongs to the map's resource.
typedef GFT_ARRAY(gft_tile_property) gft_tile_properties;

// Where a map's cells lie. It describes orthogonal, isometric, staggered and hexagonal grids alike.
typedef struct gft_tile_grid {
    gft_vec2 size;       // of the box around a cell
    gft_vec2 origin;     // the top left of that box for the cell 0, 0, before any `stagger`
    gft_vec2 across;     // from one column to the next
    gft_vec2 down;       // from one row to the next
    gft_vec2 stagger;    // added to every other row if it is along X, or else every other column
    gft_vec2 corners[6]; // of a cell, clockwise, from the top left of its box
    uint32_t corner_count;
    bool staggers_even; // the even rows or columns are the ones that are moved
    bool is_orthogonal;
    bool is_hexagonal;
    bool draws_leftwards; // the tiles of a row are drawn from right to left
    bool draws_upwards;   // the rows are drawn from the bottom to the top
    GFT_SPARE(2);
} gft_tile_grid;

// One collision shape of a tile: a polygon, or a line through its points.
typedef struct gft_tile_shape {
    const gft_vec2 *points; // from the top left of the tile's image
    uint32_t point_count;
    bool is_closed;
    bool one_way; // it stops only what comes from above
    GFT_SPARE(1);
} gft_tile_shape;

// Twice the area within a shape's points, which is negative if they run anticlockwise on the
// canvas.
static inline float gft_tile_shape_winding(const gft_tile_shape *shape) {
    float area = 0;
    for (uint32_t i = 2; i < shape->point_count; i++) {
        area += gft_vec2_cross(gft_vec2_sub(shape->points[i - 1], shape->points[0]),
                               gft_vec2_sub(shape->points[i], shape->points[0]));
    }
    return area;
}

// One frame of an animated tile.
typedef struct gft_tile_frame {
    gft_tile tile;
    uint32_t end; // milliseconds from the start of the animation to the end of this frame
} gft_tile_frame;

// One tile of a map's tilesets.
typedef struct gft_tile_data {
    gft_name tileset; // empty where no tile has this number
    uint32_t id;      // within the tileset
    gft_name class_name;
    gft_tile_properties properties;
    gft_image image;
    gft_rect region; // in the image's pixels
    gft_vec2 size;   // at which a tile layer draws it, from the bottom left of the cell's box
    gft_vec2 offset; // by which it is drawn from there
    const gft_tile_frame *frames;
    const gft_tile_shape *shapes;
    uint32_t frame_count; // 0 if it is not animated
    uint32_t shape_count;
    bool is_solid; // where it has no shapes, its whole cell collides
    bool is_open;  // it never collides, whatever its shapes and its layer
    bool one_way;  // whatever collides of it stops only what comes from above
    GFT_SPARE(2);
} gft_tile_data;

// A run of a map's tile numbers that has a name, which no other in the map has.
typedef struct gft_tileset {
    gft_name name;
    gft_tile first;
    uint32_t count;
    GFT_SPARE(1);
} gft_tileset;

// A square of a tile layer's cells.
typedef struct gft_tile_chunk {
    gft_cell first; // its top left cell, a multiple of the side each way
    gft_tile tiles[GFT_TILE_CHUNK_SIDE * GFT_TILE_CHUNK_SIDE]; // in rows from the top
} gft_tile_chunk;

// What a layer of a map holds.
typedef enum gft_tile_layer_kind {
    GFT_TILE_LAYER_TILES,
    GFT_TILE_LAYER_OBJECTS,
    GFT_TILE_LAYER_IMAGE,
} gft_tile_layer_kind;

// One layer of a map, with what its groups add to it.
typedef struct gft_tile_layer {
    gft_tile_layer_kind kind;
    uint32_t id; // no other in the map has it, and it stays when the map is edited
    gft_name name;
    gft_name path; // its groups' names and its own, with "/" between them
    gft_tile_properties properties;
    int draw_layer;    // what it adds to the `layer` of a gft_tilemap
    gft_vec2 offset;   // of all that is in it
    gft_vec2 parallax; // how fast it scrolls, where 1 is with the world
    gft_color tint;    // with its opacity
    bool hidden;
    bool collides;   // its tiles' shapes become colliders
    bool is_solid;   // as if each of its tiles were
    bool one_way;    // as if each of its tiles were
    bool sorts_by_y; // its objects are drawn from the top down, and not in their order
    bool repeats_x;  // its image is repeated to the left and right
    bool repeats_y;  // its image is repeated up and down
    gft_image image; // of an image layer; may be null
    GFT_MAP(gft_tile_chunk *) chunks; // of a tile layer, by gft_tile_chunk_key; none is empty
    GFT_SPARE(4);
} gft_tile_layer;

// A loaded map. All of it belongs to the resource, and is valid until the frame ends.
typedef struct gft_tilemap_data {
    gft_tile_grid grid;
    gft_cell cells; // how many columns and rows a finite map has
    bool is_infinite;
    gft_rect bounds;          // of a finite map's grid, or of the chunks of an infinite one
    gft_color background;     // fills the bounds
    gft_vec2 parallax_origin; // the centre of the view at which parallax moves no layer
    gft_tile_properties properties;
    GFT_ARRAY(gft_tileset) tilesets;
    GFT_ARRAY(gft_tile_data) tiles;   // by their numbers
    GFT_ARRAY(gft_tile_layer) layers; // from the lowest up, without the groups
    float overhang;         // the most by which any tile's image may reach out of its cell's box
    float shape_overhang;   // the most by which any tile's collision shapes may do so
    gft_scene_file objects; // a prefab of the objects; null in a set that has no scenes
    uint32_t object_count;
    uint64_t fingerprint; // a hash of all that the tiles' colliders depend on
    GFT_SPARE(4);
} gft_tilemap_data;

// A handle to a tile map. This also declares gft_tilemap_file_load, gft_tilemap_file_request and
// gft_tilemap_file_get; see GFT_RESOURCE.
GFT_RESOURCE(gft_tilemap_file, gft_tilemap_data);

// The property of this name, or NULL. `list` is the address of a gft_tile_properties, or of any
// array of gft_tile_property. Any thread.
#define gft_tile_property_named(list, name) \
    gft_tile_property_among((list)->items, (list)->count, name)
// What gft_tile_property_named calls: the last of `count` properties that has this name, or NULL.
// Any thread.
static inline const gft_tile_property *gft_tile_property_among(const gft_tile_property *properties,
                                                               uint32_t count, const char *name) {
    while (count && strcmp(gft_name_text(properties[count - 1].name), name) != 0) {
        count--;
    }
    return count ? &properties[count - 1] : NULL;
}

// The top left cell of the chunk that holds a cell. Any thread.
static inline gft_cell gft_tile_chunk_first(gft_cell cell) {
    return GFT_VALUE(gft_cell, cell.x - (int)((unsigned)cell.x % GFT_TILE_CHUNK_SIDE),
                     cell.y - (int)((unsigned)cell.y % GFT_TILE_CHUNK_SIDE));
}

// Where a cell is among the `tiles` of its chunk. Any thread.
static inline uint32_t gft_tile_chunk_index(gft_cell cell) {
    return (unsigned)cell.y % GFT_TILE_CHUNK_SIDE * GFT_TILE_CHUNK_SIDE +
           (unsigned)cell.x % GFT_TILE_CHUNK_SIDE;
}

// The key of a layer's chunk that holds a cell within GFT_TILE_REACH. Any thread.
static inline uint64_t gft_tile_chunk_key(uint32_t layer_id, gft_cell cell) {
    return (uint64_t)layer_id << 40 |
           (uint64_t)((unsigned)cell.y / GFT_TILE_CHUNK_SIDE & 0xfffff) << 20 |
           ((unsigned)cell.x / GFT_TILE_CHUNK_SIDE & 0xfffff);
}

// The top left of the box around a cell. Any thread.
static inline gft_vec2 gft_tile_grid_corner(const gft_tile_grid *grid, gft_cell cell) {
    const bool is_odd = ((unsigned)(grid->stagger.x != 0 ? cell.y : cell.x) & 1) != 0;
    const gft_vec2 corner =
        gft_vec2_add(grid->origin, gft_vec2_add(gft_vec2_scale(grid->across, (float)cell.x),
                                                gft_vec2_scale(grid->down, (float)cell.y)));
    return is_odd != grid->staggers_even ? gft_vec2_add(corner, grid->stagger) : corner;
}

// The tile of that number, whatever its flags; NULL if the map has none. Any thread.
static inline const gft_tile_data *gft_tilemap_tile(const gft_tilemap_data *map, gft_tile tile) {
    const uint32_t number = tile & ~GFT_TILE_FLAGS;
    return number < map->tiles.count && map->tiles.items[number].tileset.text
               ? &map->tiles.items[number]
               : NULL;
}

#endif
