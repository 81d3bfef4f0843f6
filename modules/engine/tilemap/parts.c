// Keeps what is below a map's entity in step with its gft_tilemap. What is due follows from the
// components alone, so it is the same after a save is opened or a frame is run again.
#include "borders.h"

typedef GFT_ARRAY(gft_entity) entity_list;

// The scene module applies later edits of the map to them, as it does for any prefab.
static void make_objects(gft_entity entity, gft_scene_file prefab) {
    const gft_entity top = gft_scene->instantiate(gft_resource->info(gft_handle_of(prefab)).path);
    tilemap_parts *parts = gft_get(entity, tilemap_parts);
    if (parts) {
        parts->has_objects = true;
        parts->objects = top;
    }
    if (!gft_is_null(top) && !(parts && gft_scene->set_parent(top, entity, NULL))) {
        gft_scene->destroy(top);
    }
}

static void destroy_objects(gft_entity entity) {
    tilemap_parts *parts = gft_get(entity, tilemap_parts);
    const gft_entity top = parts->objects;
    parts->has_objects = false;
    parts->objects = (gft_entity){0};
    if (gft_ecs->alive(top)) {
        gft_scene->destroy(top);
    }
}

// Observers of the objects may do anything, so nothing is kept across a change of the world.
static bool update_entity(gft_entity entity) {
    const gft_tilemap *component = gft_read(entity, gft_tilemap);
    const gft_tilemap_file file = component ? component->map : (gft_tilemap_file){0};
    const tilemap_parts *parts = gft_read(entity, tilemap_parts);
    if (!parts && !(component && gft_set(entity, tilemap_parts, .map = file))) {
        return false;
    }
    bool changed = parts && !gft_same(parts->map, file);
    if (changed) {
        gft_get(entity, tilemap_parts)->map = file;
        const gft_tile_changes *changes = gft_read(entity, gft_tile_changes);
        if (changes && !gft_same(changes->map, file)) {
            gft_remove(entity, gft_tile_changes);
        }
        destroy_objects(entity);
    }
    const gft_tilemap_data *map = tilemap_view_of(entity).map;
    parts = gft_read(entity, tilemap_parts);
    if (map && parts && !parts->has_objects && map->object_count &&
        gft_resource_has_loaded(gft_handle_of(map->objects))) {
        make_objects(entity, map->objects);
        changed = true;
    }
    map = tilemap_view_of(entity).map;
    parts = gft_read(entity, tilemap_parts);
    if (map && parts && (parts->has_objects || !map->object_count)) {
        gft_scene_files->children_made(entity);
    }
    changed |= tilemap_update_colliders(entity);
    if (gft_ecs->alive(entity) && !gft_read(entity, gft_tilemap)) {
        gft_remove(entity, tilemap_parts);
    }
    return changed;
}

static bool list_entities(gft_query query, entity_list *list) {
    bool listed = true;
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        for (uint32_t row = 0; listed && row < block.count; row++) {
            listed = gft_array_push(list, block.entities[row]);
        }
    }
    return listed;
}

static void place_texts(void) {
    for (gft_block block = {0}; gft_ecs->next(tilemap->texts, &block);) {
        for (uint32_t row = 0; row < block.count; row++) {
            const gft_tilemap *map = gft_read(tilemap_above(block.entities[row]), gft_tilemap);
            const gft_text *text = &gft_column(&block, gft_text, 1)[row];
            const int layer =
                map ? tilemap_canvas_layer(map, gft_column(&block, gft_tile_text, 0)[row].layer)
                    : 0;
            if (map && (text->layer != layer || text->plane != map->plane)) {
                gft_text *moved = gft_get(block.entities[row], gft_text);
                moved->layer = layer;
                moved->plane = map->plane;
            }
        }
    }
}

void tilemap_update_parts(void) {
    entity_list entities = {.allocator = gft_memory->frame()};
    if (!list_entities(tilemap->leftovers, &entities) || !list_entities(tilemap->maps, &entities)) {
        gft_log_error("the tile maps cannot be followed: out of memory");
    }
    bool changed = false;
    for (uint32_t i = 0; i < entities.count; i++) {
        changed |= update_entity(entities.items[i]);
    }
    place_texts();
    if (changed && gft_collision) {
        gft_collision->refresh();
    }
}
