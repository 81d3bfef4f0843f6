// The target for Tiled's maps: a map, a tileset and a template, in a world that draws and collides.
#include "fuzz.h"

static void check_map(const gft_tilemap_data *map) {
    for (uint32_t i = 0; i < map->tiles.count; i++) {
        const gft_tile_data *tile = &map->tiles.items[i];
        fuzz_touch(tile->frames, tile->frame_count * sizeof *tile->frames);
        for (uint32_t k = 0; k < tile->shape_count; k++) {
            fuzz_touch(tile->shapes[k].points, tile->shapes[k].point_count * sizeof(gft_vec2));
        }
    }
    for (uint32_t i = 0; i < map->layers.count; i++) {
        const gft_tile_layer *layer = &map->layers.items[i];
        for (uint32_t slot = 0; slot < layer->chunks.capacity; slot++) {
            const gft_tile_chunk *chunk =
                gft_map_used(&layer->chunks, slot) ? layer->chunks.items[slot] : NULL;
            for (size_t k = 0; chunk && k < GFT_COUNT(chunk->tiles); k++) {
                fuzz_require(!chunk->tiles[k] || gft_tilemap_tile(map, chunk->tiles[k]));
            }
        }
    }
}

// The first byte of each file chooses its syntax, whatever the extension.
void fuzz_tilemap(gft_bytes input) {
    fuzz_write("coin.prefab.json", gft_bytes_of("{\"entities\": [{\"Cargo\": {}}]}"));
    fuzz_write_parts(input, (const char *const[]){"a.tmx", "a.tsx", "a.tx", NULL});
    const gft_tilemap_file file = gft_tilemap_file_load("a.tmx");
    const gft_resource_info info = gft_resource->info(gft_handle_of(file));
    fuzz_require(info.state == GFT_RESOURCE_READY || (info.error && info.error[0]));
    check_map(gft_tilemap_file_get(file));
    const gft_entity level = gft_scene->spawn(NULL);
    gft_set(level, gft_canvas, .size = {160, 90});
    gft_set(level, gft_tilemap, .map = file);
    fuzz_frame();
    const gft_cell cell = gft_tilemaps->cell_at(level, NULL, (gft_vec2){20, 20});
    const gft_tile tile = gft_tilemaps->get(level, NULL, (gft_cell){0, 0}) | GFT_TILE_FLIP_DIAGONAL;
    if (gft_tilemaps->set(level, NULL, cell, tile) && (tile & ~GFT_TILE_FLAGS)) {
        fuzz_require(gft_tilemaps->get(level, NULL, cell) == tile);
    }
    fuzz_frame();
    gft_scene->destroy(level);
    gft_resource->release(gft_handle_of(file));
    fuzz_frame();
    fuzz_frame();
    fuzz_require(gft_resource->info(gft_handle_of(file)).state == GFT_RESOURCE_MISSING);
}
