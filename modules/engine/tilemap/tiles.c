// The calls with which a game reads and changes tiles.
#include "borders.h"

#include <stdatomic.h>

static bool is_new_mistake(const char *name) {
    const uint64_t bit = (uint64_t)1 << gft_hash_text(name) % 64;
    return !(atomic_fetch_or((_Atomic uint64_t *)&tilemap->reported, bit) & bit);
}

// NULL if there is no map, or with an error in the log if it has no such layer.
static const gft_tile_layer *find_layer(const tilemap_view *view, const char *name) {
    const uint32_t count = view->map ? view->map->layers.count : 0;
    for (uint32_t i = 0; i < count; i++) {
        const gft_tile_layer *layer = &view->map->layers.items[i];
        if (layer->kind == GFT_TILE_LAYER_TILES &&
            (!name || strcmp(gft_name_text(layer->name), name) == 0 ||
             strcmp(gft_name_text(layer->path), name) == 0)) {
            return layer;
        }
    }
    gft_spelling spelling = {.wanted = name ? name : ""};
    if (view->map && is_new_mistake(spelling.wanted)) {
        for (uint32_t i = 0; i < count; i++) {
            if (view->map->layers.items[i].kind == GFT_TILE_LAYER_TILES) {
                gft_names->consider(&spelling, gft_name_text(view->map->layers.items[i].name));
            }
        }
        gft_log_error("%s has no tile layer \"%s\"%s",
                      gft_resource->info(gft_handle_of(view->component->map)).path, spelling.wanted,
                      spelling.nearest ? gft_names->hint(&spelling)
                                       : "; name one as Tiled shows it");
    }
    return NULL;
}

static bool has_cell(const gft_tilemap_data *map, gft_cell cell) {
    const int least = map->is_infinite ? -GFT_TILE_REACH : 0;
    const gft_cell end = map->is_infinite ? (gft_cell){GFT_TILE_REACH, GFT_TILE_REACH} : map->cells;
    return cell.x >= least && cell.y >= least && cell.x < end.x && cell.y < end.y;
}

gft_tile tilemap_get(gft_entity map, const char *layer, gft_cell cell) {
    const tilemap_view view = tilemap_view_of(map);
    const gft_tile_layer *found = find_layer(&view, layer);
    return found && has_cell(view.map, cell) ? tilemap_tile_at(&view, found, cell) : GFT_NO_TILE;
}

// The entity's changes, without those that were made to another map. NULL if memory ran out.
static gft_tile_changes *open_changes(gft_entity entity, gft_tilemap_file file) {
    const gft_tile_changes *old = gft_read(entity, gft_tile_changes);
    if (old && !gft_same(old->map, file) && !gft_set(entity, gft_tile_changes, .map = file)) {
        return NULL;
    }
    gft_tile_changes *changes = gft_add(entity, gft_tile_changes);
    if (changes) {
        changes->map = file;
    }
    return changes;
}

// A cell that is as the file says again is forgotten. False if memory ran out.
static bool record(gft_tile_changes *changes, uint32_t layer_id, gft_tile_change change) {
    const uint64_t key = gft_tile_chunk_key(layer_id, change.cell);
    gft_tile_chunk_changes *chunk = gft_map_put(&changes->chunks, key);
    if (!chunk) {
        return false;
    }
    chunk->layer_id = layer_id;
    for (uint32_t i = chunk->cells.count; i-- > 0;) {
        if (gft_tile_chunk_index(chunk->cells.items[i].cell) == gft_tile_chunk_index(change.cell)) {
            gft_array_swap_remove(&chunk->cells, i);
        }
    }
    const bool is_as_stated =
        change.was.tileset.text == change.tile.tileset.text && change.was.id == change.tile.id;
    const bool recorded = is_as_stated || gft_array_push(&chunk->cells, change);
    if (!chunk->cells.count) {
        gft_array_free(&chunk->cells);
        gft_map_remove(&changes->chunks, key);
    }
    return recorded;
}

bool tilemap_set(gft_entity map, const char *layer, gft_cell cell, gft_tile tile) {
    const tilemap_view view = tilemap_view_of(map);
    if (!view.map) {
        gft_log_error("cannot set a tile of %s: it has no tilemap that has loaded",
                      gft_entity_title(map).text);
        return false;
    }
    const gft_tile_layer *found = find_layer(&view, layer);
    if (!found || !has_cell(view.map, cell)) {
        return false;
    }
    if ((tile & ~GFT_TILE_FLAGS) && !gft_tilemap_tile(view.map, tile)) {
        gft_log_error(
            "cannot set a tile of %s: its map has no tile %u; get one from gft_tilemaps->tile",
            gft_entity_title(map).text, tile & ~GFT_TILE_FLAGS);
        return false;
    }
    const gft_tile before = tilemap_tile_at(&view, found, cell);
    if (before == tile) {
        return true;
    }
    const gft_tile_change change = {cell,
                                    tilemap_name_tile(view.map, tilemap_stated_tile(found, cell)),
                                    tilemap_name_tile(view.map, tile)};
    gft_tile_changes *changes = open_changes(map, view.component->map);
    if (!changes || !record(changes, found->id, change)) {
        gft_log_error("cannot set a tile of %s: out of memory", gft_entity_title(map).text);
        return false;
    }
    if (tilemap_collides(view.map, found, before) || tilemap_collides(view.map, found, tile)) {
        tilemap_mark_cell(map, view.map, found, cell);
    }
    return true;
}

gft_cell tilemap_cell_at(gft_entity map, const char *layer, gft_vec2 point) {
    const tilemap_view view = tilemap_view_of(map);
    const gft_tile_layer *found = find_layer(&view, layer);
    const gft_affine place = gft_world_matrix(map);
    return found ? tilemap_cell_of(&view.map->grid,
                                   gft_vec2_sub(tilemap_point_before(&place, point), found->offset))
                 : (gft_cell){0};
}

gft_vec2 tilemap_center_of(gft_entity map, const char *layer, gft_cell cell) {
    const tilemap_view view = tilemap_view_of(map);
    const gft_tile_layer *found = find_layer(&view, layer);
    if (!found) {
        return (gft_vec2){0};
    }
    const gft_tile_grid *grid = &view.map->grid;
    const gft_affine place = gft_world_matrix(map);
    const gft_vec2 corner = gft_vec2_add(gft_tile_grid_corner(grid, cell), found->offset);
    return tilemap_point(&place, gft_vec2_add(corner, gft_vec2_scale(grid->size, 0.5f)));
}

gft_tile tilemap_tile(gft_entity map, const char *tileset, uint32_t id) {
    const gft_tilemap_data *data = tilemap_view_of(map).map;
    return data && tileset ? tilemap_named_tile(data, (gft_tile_name){gft_names->find(tileset), id})
                           : GFT_NO_TILE;
}

gft_tile tilemap_find(gft_entity map, const char *class_name) {
    const gft_tilemap_data *data = tilemap_view_of(map).map;
    const gft_name wanted = class_name ? gft_names->find(class_name) : (gft_name){0};
    for (gft_tile tile = 1; data && wanted.text && tile < data->tiles.count; tile++) {
        if (data->tiles.items[tile].class_name.text == wanted.text) {
            return tile;
        }
    }
    return GFT_NO_TILE;
}

const gft_tile_data *tilemap_info(gft_entity map, gft_tile tile) {
    static const gft_tile_data nothing = {0};
    const gft_tilemap_data *data = tilemap_view_of(map).map;
    const gft_tile_data *found = data ? gft_tilemap_tile(data, tile) : NULL;
    return found ? found : &nothing;
}
