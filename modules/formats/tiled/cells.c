// Reads the cells of a tile layer, in each of Tiled's encodings, into chunks.
#include "reader.h"

#include <graft/base64.h>
#include <graft/endian.h>

enum { CHUNK_CELLS = GFT_TILE_CHUNK_SIDE * GFT_TILE_CHUNK_SIDE };

// A rectangle of a layer's cells that is being read: all of them, or one of the file's chunks.
typedef struct cell_reader {
    tiled_reader *reader;
    gft_tile_layer *layer;
    gft_cell first;
    uint32_t width;
    uint32_t count;
    uint32_t read;
    bool has_warned; // of a tile that has gone, as there may be a great many
} cell_reader;

bool tiled_put_tile(tiled_reader *reader, tiled_node node, gft_tile_layer *layer, gft_cell cell,
                    gft_tile tile) {
    gft_tile_chunk **chunk = gft_map_put(&layer->chunks, gft_tile_chunk_key(layer->id, cell));
    if (chunk && !*chunk) {
        if (++reader->chunk_count > TILED_MAX_CELLS / CHUNK_CELLS) {
            return node_fail(node,
                             "the tiles lie in over %d squares of 16 by 16 cells; split the map",
                             TILED_MAX_CELLS / CHUNK_CELLS);
        }
        *chunk = gft_new(reader->load->allocator, gft_tile_chunk, 1);
    }
    if (!chunk || !*chunk) {
        return node_had_room(node, false);
    }
    (*chunk)->first = gft_tile_chunk_first(cell);
    (*chunk)->tiles[gft_tile_chunk_index(cell)] = tile;
    return true;
}

static void take_tile(cell_reader *cells, tiled_node node, gft_tile tile) {
    const uint32_t at = cells->read++;
    const gft_tilemap_data *map = cells->reader->map;
    if (at >= cells->count) {
        node_fail(node,
                  "it holds more cells than the %u that its width and height make; save it again "
                  "from Tiled",
                  cells->count);
    } else if (gft_tilemap_tile(map, tile)) {
        const gft_cell cell = {cells->first.x + (int)(at % cells->width),
                               cells->first.y + (int)(at / cells->width)};
        tiled_put_tile(cells->reader, node, cells->layer, cell, tile);
    } else if ((tile & ~GFT_TILE_FLAGS) &&
               (!cells->has_warned || (tile & ~GFT_TILE_FLAGS) >= map->tiles.count)) {
        cells->has_warned = !tiled_check_tile(cells->reader, node, tile);
    }
}

// A message gives the line of the number itself.
static void read_csv(cell_reader *cells, tiled_node node) {
    xml_element place = {.line = node.xml->text_line};
    const tiled_node at = {node.document, &place, NULL};
    const char *text = node.xml->text.count ? node.xml->text.items : "";
    while (*text && node_exists(at)) {
        if (strchr(", \t\r\n", *text)) {
            place.line += *text++ == '\n';
            continue;
        }
        const char *start = text;
        uint64_t tile = 0;
        for (; *text >= '0' && *text <= '9' && tile <= UINT32_MAX; text++) {
            tile = tile * 10 + (uint64_t)(*text - '0');
        }
        if (tile > UINT32_MAX || !strchr(", \t\r\n", *text)) {
            const size_t length = strcspn(start, ", \t\r\n");
            node_fail(at, "\"%.*s\" is not the number of a tile; write 0 for none",
                      length < 20 ? (int)length : 20, start);
        }
        take_tile(cells, at, (gft_tile)tile);
    }
}

static void read_base64(cell_reader *cells, tiled_node node, const char *text,
                        const char *compression) {
    const gft_allocator heap = {0};
    const size_t room = strlen(text) + 1, wanted = (size_t)cells->count * sizeof(gft_tile);
    size_t size = room - 1;
    uint8_t *decoded = gft_new(heap, uint8_t, room);
    uint8_t *inflated = compression ? gft_new(heap, uint8_t, wanted + 1) : NULL;
    gft_error cause = {"out of memory"};
    const bool has_bytes =
        decoded && (inflated || !compression) &&
        (gft_base64_decode(text, decoded, &size) || gft_fail(&cause, "its data is not Base64")) &&
        (compression
             ? tiled_decompress(compression, (gft_bytes){decoded, size}, inflated, wanted, &cause)
             : size % sizeof(gft_tile) == 0 || gft_fail(&cause, "its data ends within a cell"));
    if (!has_bytes) {
        node_fail(node, "%s; save it again from Tiled", cause.message);
    }
    const uint8_t *bytes = compression ? inflated : decoded;
    for (size_t at = 0; has_bytes && at < (compression ? wanted : size) && node_exists(node);
         at += sizeof(gft_tile)) {
        take_tile(cells, node, gft_little_endian(bytes + at, sizeof(gft_tile)));
    }
    gft_delete(heap, inflated, wanted + 1);
    gft_delete(heap, decoded, room);
}

static void read_one_by_one(cell_reader *cells, tiled_node node) {
    const gft_json_reader reader = {.document = node.document->json};
    for (tiled_node at = node_first(node, "tile", "data"); node_exists(at);
         at = node_next(at, "tile")) {
        gft_tile tile = at.xml ? (gft_tile)node_whole(at, "gid", 0, 0, UINT32_MAX) : 0;
        if (at.json && !gft_json->read(&reader, at.json, gft_type_of(uint32_t), &tile, NULL)) {
            node_fail(at, "expected the number of a tile, or 0 for none");
        }
        take_tile(cells, at, tile);
    }
}

// `sized` gives the rectangle, `format` the encoding, and `node` has the cells.
static void read_rectangle(cell_reader cells, tiled_node sized, tiled_node format,
                           tiled_node node) {
    static const char *const methods[] = {"none", "zlib", "gzip", "zstd", NULL};
    const gft_cell whole = cells.reader->map->cells;
    const int64_t width = node_whole(sized, "width", whole.x, 0, GFT_TILE_REACH - cells.first.x);
    const int64_t height = node_whole(sized, "height", whole.y, 0, GFT_TILE_REACH - cells.first.y);
    const uint32_t encoding =
        node_choice(format, "encoding", (const char *[]){"none", "csv", "base64", NULL});
    const uint32_t method = node_choice(format, "compression", methods);
    cells.reader->cells_read += (uint64_t)(width * height);
    if (cells.reader->cells_read > TILED_MAX_CELLS) {
        node_fail(sized, "the map's layers have over %d cells in all; split the map",
                  TILED_MAX_CELLS);
    }
    if (!node_exists(node)) {
        return;
    }
    cells.width = (uint32_t)width;
    cells.count = (uint32_t)(width * height);
    if (encoding == 2) {
        const char *text =
            node.xml && node.xml->text.count ? node.xml->text.items : node_text(node, "data", "");
        read_base64(&cells, node, text, method ? methods[method] : NULL);
    } else if (encoding == 1 && node.xml) {
        read_csv(&cells, node);
    } else {
        read_one_by_one(&cells, node);
    }
    if (cells.read < cells.count) {
        node_fail(node,
                  "it holds %u cells, but its width and height make %u; save it again from Tiled",
                  cells.read, cells.count);
    }
}

void tiled_read_cells(tiled_reader *reader, tiled_node node, gft_tile_layer *layer) {
    const tiled_node data = node.xml ? node_child(node, "data") : node;
    tiled_node chunk = node_first(data, "chunk", "chunks");
    cell_reader cells = {.reader = reader, .layer = layer};
    if (!node_exists(data)) {
        node_fail(node, "the layer has no <data>; save it again from Tiled");
    }
    // An empty layer of an infinite map has no chunks, and still gives a size.
    if (!node_exists(chunk) && !reader->map->is_infinite) {
        read_rectangle(cells, node, data, data);
    }
    for (; node_exists(chunk); chunk = node_next(chunk, "chunk")) {
        cells.first = (gft_cell){(int)node_whole(chunk, "x", 0, -GFT_TILE_REACH, GFT_TILE_REACH),
                                 (int)node_whole(chunk, "y", 0, -GFT_TILE_REACH, GFT_TILE_REACH)};
        read_rectangle(cells, chunk, data, chunk);
    }
}
