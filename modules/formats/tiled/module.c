// The tiled module: the loader of Tiled's maps, in XML and in JSON.
#include "reader.h"

#include <graft/collision.h>
#include <graft/module.h>
#include <graft/platform.h>
#include <graft/types.h>

static bool make_empty(gft_load *load) {
    gft_tilemap_data *map = gft_new(load->allocator, gft_tilemap_data, 1);
    if (!map) {
        return gft_fail(&load->error, "out of memory");
    }
    map->grid = tiled_orthogonal_grid((gft_vec2){1, 1});
    map->properties.allocator = map->tilesets.allocator = load->allocator;
    map->tiles.allocator = map->layers.allocator = load->allocator;
    load->data = map;
    return true;
}

static void read_map(tiled_reader *reader, tiled_node root) {
    gft_tilemap_data *map = reader->map;
    tiled_read_grid(reader, root);
    map->background = node_color(root, "backgroundcolor", 0);
    map->parallax_origin =
        (gft_vec2){node_real(root, "parallaxoriginx", 0), node_real(root, "parallaxoriginy", 0)};
    tiled_read_properties(root, &map->properties);
    for (tiled_node node = node_first(root, "tileset", "tilesets"); node_exists(node);
         node = node_next(node, "tileset")) {
        tiled_add_tileset(reader, node,
                          (gft_tile)node_whole(node, "firstgid", 1, 1, TILED_MAX_TILES - 1));
    }
    tiled_read_layers(reader, root);
}

static void read_lone_tileset(tiled_reader *reader, tiled_node root) {
    reader->map->grid = tiled_orthogonal_grid(
        (gft_vec2){(float)node_whole(root, "tilewidth", 1, 1, TILED_MAX_TILE_SIDE),
                   (float)node_whole(root, "tileheight", 1, 1, TILED_MAX_TILE_SIDE)});
    tiled_read_tileset(reader, root, 1);
    tiled_lay_out_tiles(reader, root);
}

static bool decode(gft_load *load) {
    tiled_reader *reader = gft_new(load->scratch, tiled_reader, 1);
    if (!reader || !make_empty(load)) {
        return gft_fail(&load->error, "out of memory");
    }
    *reader = (tiled_reader){.load = load,
                             .map = (gft_tilemap_data *)load->data,
                             .images.allocator = load->scratch,
                             .tilesets.allocator = load->scratch,
                             .objects.allocator = load->scratch,
                             .image_numbers.allocator = load->scratch,
                             .templates.allocator = load->scratch,
                             .prefabs.allocator = load->scratch};
    tiled_document document = {.load = load, .progress = &reader->progress, .name = load->path};
    const tiled_node root = document_open(&document, load->bytes);
    if (strcmp(node_kind(root), "map") == 0 || (root.json && node_has(root, "layers"))) {
        read_map(reader, root);
    } else if (strcmp(node_kind(root), "tileset") == 0) {
        read_lone_tileset(reader, root);
    } else {
        node_fail(root, "this is neither a map nor a tileset; save one from Tiled");
    }
    document_close(&document);
    reader->map->fingerprint = reader->progress.failed ? 0 : tiled_fingerprint(reader->map);
    load->draft = reader;
    return !reader->progress.failed;
}

static bool finish(gft_load *load) {
    tiled_load_images(load->draft);
    return !gft_scene || tiled_embed_objects(load->draft);
}

// For a map that is called .json. A broken one is taken too, so that the loader can say where.
static bool probe(gft_bytes bytes) {
    gft_file converted;
    gft_error error;
    if (!gft_platform->decode_text(&bytes, (gft_allocator){0}, &converted, &error)) {
        return false;
    }
    static const char *const keys[] = {"\"tilewidth\"", "\"compressionlevel\"", "\"tilelayer\""};
    bool found = false;
    for (size_t at = 0; !found && at < bytes.size; at++) {
        for (size_t i = 0; bytes.data[at] == '"' && i < GFT_COUNT(keys); i++) {
            found |= strlen(keys[i]) <= bytes.size - at &&
                     memcmp(bytes.data + at, keys[i], strlen(keys[i])) == 0;
        }
    }
    gft_file_free(&converted);
    return found;
}

static void attach(void) {
    gft_resource->loader(&(gft_loader){.struct_size = sizeof(gft_loader),
                                       .name = "tiled",
                                       .type = gft_type_of(gft_tilemap_file),
                                       .extensions = ".tmx .tmj .tsx .tsj .tiled.json",
                                       .decode = decode,
                                       .load = finish,
                                       .placeholder = make_empty,
                                       .probe = probe,
                                       .embeds = gft_type_of(gft_scene_file)});
}

GFT_MODULE(tiled, uses(resource), uses(json), uses(platform), uses(types), optional(images),
           optional(scene), attach, not_saved, shipped_for("tilewidth"));
