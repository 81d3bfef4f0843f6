// Writes a map's objects as a prefab, which the scene module makes entities of and keeps up to
// date.
#include "reader.h"

#include <graft/scene_files.h>

enum { MAX_TEXT_BYTES = 1 << 28 };

// What the object leaves alone, such as the scale, is its prefab's.
static void write_transform(gft_json_writer *out, gft_vec2 position, float rotation) {
    tiled_write_field(out, "gft_transform", "position", gft_type_of(gft_vec3),
                      &(gft_vec3){position.x, position.y, 0});
    if (rotation != 0) {
        const gft_quat turn =
            gft_quat_from_axis((gft_vec3){0, 0, 1}, gft_radians(fmodf(rotation, 360)));
        tiled_write_field(out, "gft_transform", "rotation", gft_type_of(gft_quat), &turn);
    }
}

// A tile object is an upright rectangle about its anchor, in every kind of map.
static bool figure_of(const tiled_reader *reader, tiled_object *object, tiled_figure *figure) {
    const gft_tilemap_data *map = reader->map;
    const gft_tile_grid *isometric = reader->is_isometric ? &map->grid : NULL;
    const gft_tile_data *tile = gft_tilemap_tile(map, object->tile);
    tiled_object upright = *object;
    upright.shape = tile ? TILED_POINT : object->shape;
    if (!tiled_figure_of(&upright, isometric, reader->load->scratch, figure)) {
        return false;
    }
    if (!tile || tile->region.width == 0) {
        return true;
    }
    uint32_t at = 0;
    while (map->tilesets.items[at].name.text != tile->tileset.text) {
        at++;
    }
    const tiled_tileset *tileset = &reader->tilesets.items[at];
    const gft_vec2 own = {tile->region.width, tile->region.height};
    const gft_vec2 size = object->size.x > 0 && object->size.y > 0 ? object->size : own;
    const gft_vec2 corner = {(tileset->offset.x / own.x - tileset->anchor.x) * size.x,
                             (tileset->offset.y / own.y - tileset->anchor.y) * size.y};
    upright.position = gft_vec2_add(figure->position, tiled_turn(corner, object->rotation));
    upright.size = object->size = size;
    upright.shape = object->shape = TILED_RECTANGLE;
    return tiled_figure_of(&upright, NULL, reader->load->scratch, figure);
}

static bool write_description(const tiled_writer *writer, const tiled_object *object,
                              const tiled_figure *figure) {
    gft_tile_object description = {.id = object->id,
                                   .class_name = object->class_name,
                                   .layer = writer->reader->map->layers.items[object->layer].name,
                                   .size = object->size};
    if (object->shape == TILED_POLYGON || object->shape == TILED_POLYLINE) {
        description.points.items = figure->outline.items;
        description.points.count = description.points.capacity = figure->outline.count;
    }
    bool has_room = true;
    for (uint32_t i = 0; has_room && i < object->properties.count; i++) {
        const gft_tile_property *property = &object->properties.items[i];
        const bool counts =
            gft_tile_property_named(&object->properties, gft_name_text(property->name)) == property;
        has_room = !counts || tiled_fills_component(property) ||
                   gft_array_push(&description.properties, *property);
    }
    gft_json->write(writer->out, "gft_tile_object", gft_type_of(gft_tile_object), &description);
    gft_array_free(&description.properties);
    return has_room;
}

// A gft_text is placed by the point that it is aligned to, which this returns.
static gft_vec2 write_text(const tiled_writer *writer, const tiled_object *object) {
    const gft_tile_layer *layer = &writer->reader->map->layers.items[object->layer];
    gft_text text = *object->text;
    text.wrap *= object->size.x;
    text.color.a *= layer->tint.a * object->opacity;
    gft_json->write(writer->out, "gft_tile_text", gft_type_of(gft_tile_text),
                    &(gft_tile_text){layer->draw_layer});
    gft_json->write(writer->out, "gft_text", gft_type_of(gft_text), &text);
    const gft_vec2 anchor = {object->size.x * (float)text.align / 2,
                             object->size.y * (float)text.vertical_align / 2};
    return tiled_turn(anchor, object->rotation);
}

// A sprite of its prefab's is drawn instead, and is flipped and resized as the tile has been.
static void write_tile(const tiled_writer *writer, const tiled_object *object) {
    static const char sprite_key[] = GFT_IF_PRESENT "gft_sprite";
    const gft_tilemap_data *map = writer->reader->map;
    gft_json_writer *out = writer->out;
    const gft_tile_sprite sprite = {object->tile,
                                    object->size,
                                    map->layers.items[object->layer].id,
                                    (uint32_t)(object - writer->reader->objects.items),
                                    {1, 1, 1, object->opacity}};
    gft_json->write(out, "gft_tile_sprite", gft_type_of(gft_tile_sprite), &sprite);
    const gft_rect own = gft_tilemap_tile(map, object->tile)->region;
    if (object->tile & GFT_TILE_FLIP_X) {
        tiled_write_field(out, sprite_key, "flip_x", gft_type_of(bool), &(bool){true});
    }
    if (object->tile & GFT_TILE_FLIP_Y) {
        tiled_write_field(out, sprite_key, "flip_y", gft_type_of(bool), &(bool){true});
    }
    if (own.width > 0 && (object->size.x != own.width || object->size.y != own.height)) {
        tiled_write_field(out, sprite_key, "size", gft_type_of(gft_vec2), &object->size);
    }
}

static bool write_object(tiled_writer *writer, tiled_object *object) {
    gft_json_writer *out = writer->out;
    const gft_tile_layer *layer = &writer->reader->map->layers.items[object->layer];
    tiled_figure figure;
    if (!figure_of(writer->reader, object, &figure)) {
        return false;
    }
    gft_json->begin_object(out, NULL);
    gft_json->write_text(out, GFT_IMPORTED_FROM, object->place.text);
    gft_json->write_text(out, "name", tiled_entity_name(object).text);
    if (object->prefab.text) {
        gft_json->write_text(out, "prefab", object->prefab.text);
    }
    const gft_vec2 anchor =
        object->shape == TILED_TEXT ? write_text(writer, object) : (gft_vec2){0};
    write_transform(out, gft_vec2_add(gft_vec2_add(figure.position, layer->offset), anchor),
                    object->rotation);
    if (object->tile) {
        write_tile(writer, object);
    }
    if (layer->hidden || !object->visible) {
        gft_json->begin_object(out, "gft_hidden");
        gft_json->end(out);
    }
    const bool written =
        write_description(writer, object, &figure) && tiled_write_collider(writer, object, &figure);
    for (uint32_t i = 0; i < object->properties.count; i++) {
        tiled_write_property(writer, &object->properties.items[i]);
    }
    gft_json->end(out);
    return written;
}

static bool write_objects(tiled_writer *writer, gft_json_text *text) {
    gft_load *load = writer->reader->load;
    text->count = 0;
    writer->has_new_alias = false;
    gft_json_writer *out = writer->out = gft_json->open_text(text, MAX_TEXT_BYTES);
    gft_json->begin_object(out, NULL);
    gft_json->begin_array(out, "entities");
    gft_json->begin_object(out, NULL);
    gft_json->write_text(out, "name", GFT_TILE_OBJECTS);
    gft_json->begin_array(out, "children");
    bool written = out != NULL;
    for (uint32_t i = 0; written && i < writer->reader->objects.count; i++) {
        written = write_object(writer, &writer->reader->objects.items[i]);
    }
    for (int depth = 0; depth < 4; depth++) {
        gft_json->end(out);
    }
    gft_error cause = {"out of memory"};
    return (gft_json->finish(out, &cause) && written) ||
           gft_fail(&load->error, "%s:1: its objects cannot be made: %s", load->path,
                    cause.message);
}

static bool import_objects(gft_load *load) {
    return gft_scene ? gft_scene->import(load, load->bytes)
                     : gft_fail(&load->error, "the scene module has gone");
}

bool tiled_embed_objects(tiled_reader *reader) {
    gft_load *load = reader->load;
    tiled_writer writer = {
        .reader = reader, .by_id.allocator = load->scratch, .name_counts.allocator = load->scratch};
    for (uint32_t i = 0; i < reader->objects.count; i++) {
        const tiled_object *object = &reader->objects.items[i];
        uint32_t *index = gft_map_put(&writer.by_id, object->id);
        uint32_t *count = gft_map_put(&writer.name_counts, gft_name_key(object->name));
        if (!index || !count) {
            return gft_fail(&load->error, "out of memory");
        }
        *index = i;
        ++*count;
    }
    gft_json_text text = {.allocator = load->scratch};
    if (!write_objects(&writer, &text) ||
        (writer.has_new_alias && !write_objects(&writer, &text))) {
        return false;
    }
    const gft_handle prefab = gft_resource->embed_made(
        load, gft_type_of(gft_scene_file), "objects",
        (gft_bytes){(const uint8_t *)text.items, text.count}, import_objects);
    reader->map->objects = gft_handle_as(gft_scene_file, prefab);
    return true;
}
