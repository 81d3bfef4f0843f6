// Hashes what a map's colliders depend on. It goes by values, so it is the same whatever the file's
// syntax or line ends, and on every platform.
#include "reader.h"

static uint64_t add_points(uint64_t hash, const gft_vec2 *points, size_t count) {
    return gft_hash_add(hash, gft_hash_bytes(points, count * sizeof *points));
}

static uint64_t add_tile(uint64_t hash, const gft_tile_data *tile) {
    const gft_vec2 measures[] = {
        tile->size, tile->offset, {tile->region.width, tile->region.height}};
    hash = gft_hash_add(hash, (uint64_t)tile->id << 3 | (uint64_t)tile->is_open << 2 |
                                  (uint64_t)tile->is_solid << 1 | tile->one_way);
    for (uint32_t i = 0; i < tile->shape_count; i++) {
        const gft_tile_shape *shape = &tile->shapes[i];
        hash = gft_hash_add(hash, (uint64_t)shape->is_closed << 1 | shape->one_way);
        hash = add_points(hash, shape->points, shape->point_count);
    }
    return add_points(hash, measures, GFT_COUNT(measures));
}

static uint64_t add_layer(uint64_t hash, const gft_tile_layer *layer) {
    hash = gft_hash_add(hash,
                        (uint64_t)layer->id << 2 | (uint64_t)layer->is_solid << 1 | layer->one_way);
    for (uint32_t slot = 0; slot < layer->chunks.capacity; slot++) {
        if (gft_map_used(&layer->chunks, slot)) {
            hash += gft_hash_bytes(layer->chunks.items[slot], sizeof(gft_tile_chunk));
        }
    }
    return add_points(hash, &layer->offset, 1);
}

uint64_t tiled_fingerprint(const gft_tilemap_data *map) {
    const gft_tile_grid *grid = &map->grid;
    const gft_vec2 measures[] = {grid->size, grid->origin, grid->across, grid->down, grid->stagger};
    uint64_t hash = (uint64_t)grid->is_hexagonal << 1 | grid->staggers_even;
    hash = add_points(hash, measures, GFT_COUNT(measures));
    for (uint32_t i = 0; i < map->tilesets.count; i++) {
        hash = gft_hash_add(hash, gft_hash_text(map->tilesets.items[i].name.text));
    }
    for (uint32_t i = 0; i < map->tiles.count; i++) {
        hash = add_tile(hash, &map->tiles.items[i]);
    }
    for (uint32_t i = 0; i < map->layers.count; i++) {
        const gft_tile_layer *layer = &map->layers.items[i];
        hash =
            layer->kind == GFT_TILE_LAYER_TILES && layer->collides ? add_layer(hash, layer) : hash;
    }
    return hash;
}
