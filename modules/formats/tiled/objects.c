// Reads the objects of an object layer, over their tiles and templates, and finds their prefabs.
#include "reader.h"

static const tiled_object blank = {.opacity = 1, .visible = true};

static void read_object(tiled_node node, tiled_object *object) {
    object->name = node_name(node, "name", object->name);
    object->class_name = node_class(node, object->class_name);
    object->visible = node_flag(node, "visible", object->visible);
    object->opacity = (float)node_number(node, "opacity", (double)object->opacity, 0, 1);
    object->tile = (gft_tile)node_whole(node, "gid", object->tile, 0, UINT32_MAX);
    tiled_read_figure(node, object);
}

// A template numbers its tile within its own tileset, which the map need not have yet.
static gft_tile renumber(tiled_reader *reader, tiled_node tileset, gft_tile tile) {
    const gft_tilemap_data *map = reader->map;
    const gft_name source = node_path(tileset, node_text(tileset, "source", NULL));
    const uint32_t first = (uint32_t)node_whole(tileset, "firstgid", 1, 1, TILED_MAX_TILES);
    uint32_t at = 0;
    while (at < map->tilesets.count && reader->tilesets.items[at].source.text != source.text) {
        at++;
    }
    if (!source.text || (tile & ~GFT_TILE_FLAGS) < first) {
        node_fail(tileset, "the template's tile has no tileset; save it again from Tiled");
    } else if (at == map->tilesets.count) {
        const gft_tile last = at ? gft_array_last(&map->tilesets).first : 0;
        tiled_add_tileset(reader, tileset, map->tiles.count > last ? map->tiles.count : last + 1);
    }
    return reader->progress.failed ? 0 : tile - first + map->tilesets.items[at].first;
}

static tiled_object template_of(tiled_reader *reader, tiled_node node) {
    const gft_name path = node_path(node, node_text(node, "template", NULL));
    const tiled_object *known =
        path.text ? gft_map_get(&reader->templates, gft_name_key(path)) : &blank;
    if (known) {
        return *known;
    }
    tiled_document document;
    const tiled_node root = document_open_named(&document, node, path.text);
    if (!node_exists(node_child(root, "object"))) {
        node_fail(node, "%s is not a template; name one that Tiled has saved", path.text);
    }
    tiled_object object = blank;
    object.properties.allocator = reader->load->scratch;
    read_object(node_child(root, "object"), &object);
    object.tile = object.tile ? renumber(reader, node_child(root, "tileset"), object.tile) : 0;
    document_close(&document);
    tiled_object *kept = gft_map_put(&reader->templates, gft_name_key(path));
    if (kept) {
        *kept = object;
    }
    node_had_room(node, kept != NULL);
    return object;
}

static void inherit(tiled_reader *reader, tiled_node node, gft_tile_properties *list,
                    const gft_tile_properties *from) {
    reader->copies += from->count;
    for (uint32_t i = 0; i < from->count && node_exists(node); i++) {
        node_had_room(node, gft_array_push(list, from->items[i]));
    }
}

// Reading a file has the map loaded again when that file changes, or appears.
static bool file_exists(const tiled_reader *reader, const char *path) {
    gft_bytes bytes;
    gft_error ignored;
    return gft_resource->read(reader->load, path, &bytes, NULL, &ignored);
}

static gft_name prefab_of(tiled_reader *reader, tiled_node node, gft_name class_name) {
    const gft_name *known = gft_map_get(&reader->prefabs, gft_name_key(class_name));
    if (known || !class_name.text) {
        return known ? *known : class_name;
    }
    gft_error path;
    gft_fail(&path, "prefabs/%.900s.prefab.json", class_name.text);
    const char *beside = path.message + strlen("prefabs/");
    const gft_name found =
        gft_names->intern(gft_path_ends_with(class_name.text, ".json") ? class_name.text
                          : file_exists(reader, beside)                ? beside
                          : file_exists(reader, path.message)          ? path.message
                                                                       : NULL);
    gft_name *kept = gft_map_put(&reader->prefabs, gft_name_key(class_name));
    if (kept) {
        *kept = found;
    }
    if (node_had_room(node, kept != NULL) && !found.text) {
        node_warn(node, "the class \"%s\" has no prefab; to give it one, add %s", class_name.text,
                  beside);
    }
    if (reader->prefabs.count > TILED_MAX_CLASSES) {
        node_fail(node, "the objects have over %d classes; use properties instead",
                  TILED_MAX_CLASSES);
    }
    return found;
}

static gft_name place_of(tiled_node node, const tiled_object *object) {
    gft_error place;
    if (object->name.text) {
        gft_fail(&place, "the object \"%.100s\"", object->name.text);
    } else {
        gft_fail(&place, "the object %u", object->id);
    }
    node_locate(node, &place);
    return gft_names->intern(place.message);
}

// `tile` may be NULL.
static bool collides(const tiled_object *object, const gft_tile_data *tile,
                     const gft_tile_layer *layer) {
    const gft_tile_properties *list = &object->properties;
    bool one_way = false;
    for (uint32_t i = 0; tile && i < tile->shape_count; i++) {
        one_way |= tile->shapes[i].one_way;
    }
    return tiled_is_set(list, "trigger", false) ||
           tiled_is_set(list, "solid", layer->is_solid || tiled_is_set(list, "one_way", one_way));
}

static void add_object(tiled_reader *reader, tiled_node node) {
    tiled_object object = template_of(reader, node);
    const gft_tile_properties from_template = object.properties;
    object.properties = (gft_tile_properties){.allocator = reader->load->scratch};
    object.id = (uint32_t)node_whole(node, "id", reader->objects.count + 1, 0, INT32_MAX);
    object.layer = reader->map->layers.count - 1;
    const gft_tile number = (gft_tile)node_whole(node, "gid", object.tile, 0, UINT32_MAX);
    const gft_tile_data *tile =
        number && node_exists(node) && tiled_check_tile(reader, node, number)
            ? gft_tilemap_tile(reader->map, number)
            : NULL;
    if (tile) {
        inherit(reader, node, &object.properties, &tile->properties);
        object.class_name = object.class_name.text ? object.class_name : tile->class_name;
    }
    inherit(reader, node, &object.properties, &from_template);
    reader->copies += object.points.count;
    read_object(node, &object);
    object.tile = tile ? number : GFT_NO_TILE;
    object.collides = collides(&object, tile, &gft_array_last(&reader->map->layers));
    for (uint32_t i = 0; tile && object.collides && i < tile->shape_count; i++) {
        reader->copies += tile->shapes[i].point_count;
    }
    if (reader->objects.count == TILED_MAX_OBJECTS) {
        node_fail(node, "the map has over %d objects; split it", TILED_MAX_OBJECTS);
    }
    if (reader->copies > TILED_MAX_COPIES) {
        node_fail(node,
                  "the objects take over %d properties and points from tiles and templates; split "
                  "the map",
                  TILED_MAX_COPIES);
    }
    if (node_exists(node)) {
        object.place = place_of(node, &object);
        object.prefab = prefab_of(reader, node, object.class_name);
        node_had_room(node, gft_array_push(&reader->objects, object));
    }
}

void tiled_read_objects(tiled_reader *reader, tiled_node node) {
    for (tiled_node at = node_first(node, "object", "objects"); node_exists(at);
         at = node_next(at, "object")) {
        add_object(reader, at);
    }
    reader->map->object_count = reader->objects.count;
}
