// Finds the images of tilesets and layers, and applies their transparent colours.
#include "reader.h"

#include <graft/base64.h>

static gft_bytes read_embedded(tiled_node data) {
    size_t size = data.xml ? data.xml->text.count : 0;
    uint8_t *bytes = size ? gft_new(data.document->load->scratch, uint8_t, size) : NULL;
    if (!size || !node_had_room(data, bytes != NULL)) {
        return (gft_bytes){0};
    }
    if (!gft_base64_decode(data.xml->text.items, bytes, &size)) {
        node_fail(data, "the image's data is not Base64; save the image as a file of its own");
    }
    return (gft_bytes){bytes, size};
}

static bool decode(tiled_reader *reader, const tiled_image *image, gft_image_data *pixels,
                   gft_error *error) {
    gft_bytes file = image->embedded;
    if (!gft_images) {
        return gft_fail(error, "the set has no module \"image\"");
    }
    return (file.data || gft_resource->read(reader->load, image->path.text, &file, NULL, error)) &&
           gft_images->decode(reader->load, file, pixels, error);
}

// An image that cannot be read is reported when it is loaded.
static void make_transparent(tiled_reader *reader, tiled_node node, tiled_image *image,
                             uint32_t rgb) {
    gft_error ignored;
    if (!decode(reader, image, &image->keyed, &ignored)) {
        image->keyed = (gft_image_data){0};
        reader->load->flaws++;
        node_warn(node, "its transparent colour is not applied: %s", ignored.message);
        return;
    }
    const size_t count = (size_t)image->keyed.width * image->keyed.height;
    reader->keyed_pixels += count;
    if (reader->keyed_pixels > TILED_MAX_KEYED_PIXELS) {
        node_fail(node, "the images with a transparent colour have over %d pixels; give them alpha",
                  TILED_MAX_KEYED_PIXELS);
    }
    uint8_t *pixel = (uint8_t *)image->keyed.pixels;
    for (size_t i = 0; i < count; i++, pixel += 4) {
        if (((uint32_t)pixel[0] << 16 | (uint32_t)pixel[1] << 8 | pixel[2]) == (rgb & 0xffffff)) {
            memset(pixel, 0, 4);
            image->keyed.opaque = false;
        }
    }
}

// Early releases of Tiled left the size out.
static gft_vec2 measure(tiled_reader *reader, tiled_node node, const tiled_image *image) {
    gft_image_data pixels = image->keyed;
    gft_error cause;
    if (!pixels.pixels && !decode(reader, image, &pixels, &cause)) {
        node_fail(node, "the size of this image is not given, and cannot be found: %s",
                  cause.message);
        return (gft_vec2){0};
    }
    if (!image->keyed.pixels) {
        gft_free(reader->load->scratch, (void *)pixels.pixels,
                 (size_t)pixels.width * pixels.height * 4);
    }
    return (gft_vec2){(float)pixels.width, (float)pixels.height};
}

// Its number, or 0 on failure.
static uint32_t add_image(tiled_reader *reader, tiled_node node, tiled_image image) {
    const uint32_t key = node_argb(node, node.xml ? "trans" : "transparentcolor", 0);
    uint32_t *number = gft_map_put(
        &reader->image_numbers,
        gft_hash_add(image.path.text ? gft_name_key(image.path) : reader->images.count, key));
    if (!node_had_room(node, number != NULL) || *number) {
        return number ? *number : 0;
    }
    if (key && gft_images) {
        make_transparent(reader, node, &image, key);
    }
    *number =
        node_had_room(node, gft_array_push(&reader->images, image)) ? reader->images.count : 0;
    return *number;
}

gft_image tiled_read_image(tiled_reader *reader, tiled_node owner, gft_vec2 *size) {
    const tiled_node node = owner.xml ? node_child(owner, "image") : owner;
    const tiled_image image = {
        .path = node_path(node, node_text(node, node.xml ? "source" : "image", NULL)),
        .embedded = read_embedded(node_child(node, "data"))};
    const uint32_t number = node_exists(node) && (image.path.text || image.embedded.size)
                                ? add_image(reader, node, image)
                                : 0;
    if (number && size) {
        size->x = (float)node_whole(node, node.xml ? "width" : "imagewidth", 0, 0, 1 << 20);
        size->y = (float)node_whole(node, node.xml ? "height" : "imageheight", 0, 0, 1 << 20);
        tiled_image *known = &reader->images.items[number - 1];
        if (size->x == 0 || size->y == 0) {
            *size = known->size = known->size.x > 0 ? known->size : measure(reader, node, known);
        }
    }
    return (gft_image){.index = number};
}

// The load's bytes are a gft_image_data, whose pixels are in the map's scratch.
static bool copy_keyed(gft_load *load) {
    gft_image_data given;
    memcpy(&given, load->bytes.data, sizeof given);
    const size_t size = (size_t)given.width * given.height * 4;
    gft_image_data *image = gft_new(load->allocator, gft_image_data, 1);
    uint8_t *pixels = image ? gft_new(load->allocator, uint8_t, size) : NULL;
    if (!pixels) {
        return gft_fail(&load->error, "out of memory");
    }
    *image = given;
    image->pixels = memcpy(pixels, given.pixels, size);
    load->data = image;
    return true;
}

static gft_image load_image(gft_load *load, const tiled_image *image, uint32_t number) {
    const gft_type *type = gft_type_of(gft_image);
    const gft_bytes keyed = {(const uint8_t *)&image->keyed, sizeof image->keyed};
    char label[32];
    (void)snprintf(label, sizeof label, "image%u", number);
    const gft_handle handle =
        image->keyed.pixels ? gft_resource->embed_made(load, type, label, keyed, copy_keyed)
        : image->path.text  ? gft_resource->depend(load, type, image->path.text, NULL)
                            : gft_resource->embed(load, type, label, image->embedded);
    return gft_handle_as(gft_image, handle);
}

static void resolve(const tiled_reader *reader, gft_image *image) {
    *image = image->index ? reader->images.items[image->index - 1].handle : *image;
}

// A server has no use for images, and no loader of them.
void tiled_load_images(tiled_reader *reader) {
    for (uint32_t i = 0; gft_images && i < reader->images.count; i++) {
        reader->images.items[i].handle = load_image(reader->load, &reader->images.items[i], i);
    }
    for (uint32_t i = 0; i < reader->map->tiles.count; i++) {
        resolve(reader, &reader->map->tiles.items[i].image);
    }
    for (uint32_t i = 0; i < reader->map->layers.count; i++) {
        resolve(reader, &reader->map->layers.items[i].image);
    }
}
