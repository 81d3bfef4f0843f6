// Reads a map's cells as the game has left them: its file's tiles, with the changes over them.
#include "state.h"

tilemap_view tilemap_view_of(gft_entity entity) {
    const gft_tilemap *component = gft_read(entity, gft_tilemap);
    if (!component || !gft_resource_has_loaded(gft_handle_of(component->map))) {
        return (tilemap_view){.component = component};
    }
    const gft_tile_changes *changes = gft_read(entity, gft_tile_changes);
    return (tilemap_view){component, gft_tilemap_file_get(component->map),
                          changes && gft_same(changes->map, component->map) ? changes : NULL};
}

gft_entity tilemap_above(gft_entity entity) {
    while (!gft_is_null(entity) && !gft_read(entity, gft_tilemap)) {
        entity = gft_scene->parent(entity);
    }
    return entity;
}

int tilemap_canvas_layer(const gft_tilemap *component, int draw_layer) {
    return (int)gft_clamp((float)component->layer + (float)draw_layer, -1e7f, 1e7f);
}

gft_tile_name tilemap_name_tile(const gft_tilemap_data *map, gft_tile tile) {
    const gft_tile_data *data = gft_tilemap_tile(map, tile);
    return data ? (gft_tile_name){data->tileset, data->id | (tile & GFT_TILE_FLAGS)}
                : (gft_tile_name){0};
}

gft_tile tilemap_named_tile(const gft_tilemap_data *map, gft_tile_name name) {
    for (uint32_t i = 0; name.tileset.text && i < map->tilesets.count; i++) {
        const gft_tileset *tileset = &map->tilesets.items[i];
        if (tileset->name.text == name.tileset.text &&
            (name.id & ~GFT_TILE_FLAGS) < tileset->count) {
            return gft_tilemap_tile(map, tileset->first + name.id) ? tileset->first + name.id
                                                                   : GFT_NO_TILE;
        }
    }
    return GFT_NO_TILE;
}

static const gft_tile_chunk *stated_chunk(const gft_tile_layer *layer, gft_cell cell) {
    gft_tile_chunk *const *chunk = gft_map_get(&layer->chunks, gft_tile_chunk_key(layer->id, cell));
    return chunk ? *chunk : NULL;
}

static const gft_tile_chunk_changes *changes_at(const tilemap_view *view,
                                                const gft_tile_layer *layer, gft_cell cell) {
    return view->changes ? gft_map_get(&view->changes->chunks, gft_tile_chunk_key(layer->id, cell))
                         : NULL;
}

gft_tile tilemap_stated_tile(const gft_tile_layer *layer, gft_cell cell) {
    const gft_tile_chunk *chunk = stated_chunk(layer, cell);
    return chunk ? chunk->tiles[gft_tile_chunk_index(cell)] : GFT_NO_TILE;
}

// An edit of the same cell in the file wins, as an edit of a field in a scene file does.
static gft_tile apply(const gft_tilemap_data *map, const gft_tile_change *change, gft_tile stated) {
    return tilemap_named_tile(map, change->was) == stated ? tilemap_named_tile(map, change->tile)
                                                          : stated;
}

gft_tile tilemap_tile_at(const tilemap_view *view, const gft_tile_layer *layer, gft_cell cell) {
    const gft_tile stated = tilemap_stated_tile(layer, cell);
    const gft_tile_chunk_changes *changes = changes_at(view, layer, cell);
    for (uint32_t i = 0; changes && i < changes->cells.count; i++) {
        const gft_tile_change *change = &changes->cells.items[i];
        if (change->cell.x == cell.x && change->cell.y == cell.y) {
            return apply(view->map, change, stated);
        }
    }
    return stated;
}

typedef struct chunk_walk {
    const tilemap_view *view;
    const gft_tile_layer *layer;
    tilemap_range range; // of the chunks' first cells
    tilemap_chunk_fn visit;
    void *context;
} chunk_walk;

static void visit_chunk(const chunk_walk *walk, gft_cell first) {
    const tilemap_range range = walk->range;
    if (first.x < range.first.x || first.x > range.last.x || first.y < range.first.y ||
        first.y > range.last.y) {
        return;
    }
    const gft_tile_chunk *stated = stated_chunk(walk->layer, first);
    const gft_tile_chunk_changes *changes = changes_at(walk->view, walk->layer, first);
    if (!changes) {
        if (stated) {
            walk->visit(stated, walk->context);
        }
        return;
    }
    gft_tile_chunk changed = stated ? *stated : (gft_tile_chunk){.first = first};
    for (uint32_t i = 0; i < changes->cells.count; i++) {
        gft_tile *tile = &changed.tiles[gft_tile_chunk_index(changes->cells.items[i].cell)];
        *tile = apply(walk->view->map, &changes->cells.items[i], *tile);
    }
    walk->visit(&changed, walk->context);
}

static void visit_listed_chunks(const chunk_walk *walk) {
    const gft_tile_layer *layer = walk->layer;
    for (uint32_t slot = 0; slot < layer->chunks.capacity; slot++) {
        if (gft_map_used(&layer->chunks, slot)) {
            visit_chunk(walk, layer->chunks.items[slot]->first);
        }
    }
    const gft_tile_changes *all = walk->view->changes;
    for (uint32_t slot = 0; all && slot < all->chunks.capacity; slot++) {
        const gft_tile_chunk_changes *changes =
            gft_map_used(&all->chunks, slot) ? &all->chunks.items[slot] : NULL;
        if (changes && changes->layer_id == layer->id && changes->cells.count &&
            !stated_chunk(layer, changes->cells.items->cell)) {
            visit_chunk(walk, gft_tile_chunk_first(changes->cells.items->cell));
        }
    }
}

// It goes through the range or through the lists, whichever is shorter.
void tilemap_each_chunk(const tilemap_view *view, const gft_tile_layer *layer, tilemap_range range,
                        tilemap_chunk_fn visit, void *context) {
    const gft_cell first = gft_tile_chunk_first(range.first),
                   last = gft_tile_chunk_first(range.last);
    const chunk_walk walk = {view, layer, {first, last}, visit, context};
    const int64_t within = ((int64_t)last.x - first.x + GFT_TILE_CHUNK_SIDE) *
                           ((int64_t)last.y - first.y + GFT_TILE_CHUNK_SIDE) / TILEMAP_CHUNK_CELLS;
    if (within >
        (int64_t)layer->chunks.capacity + (view->changes ? view->changes->chunks.capacity : 0)) {
        visit_listed_chunks(&walk);
        return;
    }
    for (int y = first.y; y <= last.y; y += GFT_TILE_CHUNK_SIDE) {
        for (int x = first.x; x <= last.x; x += GFT_TILE_CHUNK_SIDE) {
            visit_chunk(&walk, (gft_cell){x, y});
        }
    }
}

bool tilemap_collides(const gft_tilemap_data *map, const gft_tile_layer *layer, gft_tile tile) {
    const gft_tile_data *data = gft_tilemap_tile(map, tile);
    return data && layer->collides && !data->is_open &&
           (data->shape_count || data->is_solid || layer->is_solid);
}
