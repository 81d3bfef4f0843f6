// The image module: its loader, its packer and its interface.
#include "format.h"
#include "pixels.h"
#include "sheets/sheets.h"

#include <graft/memory.h>
#include <graft/module.h>
#include <graft/platform.h>

#include <stb_image_write.h>

#include <limits.h>

enum { PLACEHOLDER_SIDE = 32, PLACEHOLDER_SQUARE = 8 };

// EXIF data comes first in a JPEG, or after a JFIF segment of at most 64 KiB.
enum { EXIF_REACH = 72 << 10 };

// The image is NULL, with the load's error, if memory ran out.
static image_output output_of(gft_load *load) {
    gft_image_data *image = gft_new(load->allocator, gft_image_data, 1);
    if (!image) {
        gft_fail(&load->error, "out of memory");
    }
    load->data = image;
    return (image_output){image, load->allocator, &load->error};
}

static bool make_image(gft_load *load, const gft_image_data *from) {
    const image_output out = output_of(load);
    return out.image && image_copy(from, IMAGE_UPRIGHT, out);
}

static bool decode_image(gft_load *load) {
    const image_output out = output_of(load);
    return out.image &&
           image_decode(load, load->bytes, image_find_orientation(load->bytes).value, out);
}

// The check of an HDR file relies on a zero after it, which one within another file lacks.
static bool decode_for_loader(gft_load *load, gft_bytes file, gft_image_data *image,
                              gft_error *error) {
    if (image_is_hdr(file)) {
        return gft_fail(error, "it is an HDR image; save it as PNG");
    }
    return image_decode(load, file, IMAGE_UPRIGHT, (image_output){image, load->scratch, error});
}

static bool is_turned_jpeg(gft_load *load, const char *path) {
    uint8_t signature[8] = {0};
    const size_t size = gft_resource->peek(load, path, signature, sizeof signature);
    if (!image_is_jpeg((gft_bytes){signature, size})) {
        return false;
    }
    uint8_t *head = gft_allocate(load->scratch, EXIF_REACH, 0);
    const gft_bytes file = {head, head ? gft_resource->peek(load, path, head, EXIF_REACH) : 0};
    const bool is_turned = image_find_orientation(file).value != IMAGE_UPRIGHT;
    gft_free(load->scratch, head, EXIF_REACH);
    return is_turned;
}

// The resource of a JPEG's own path is upright. So a model that uses a turned one holds a copy of
// the file, whose tag asks for no turn.
static gft_image load_texture(gft_load *load, const char *name, gft_bytes embedded) {
    gft_bytes file = embedded;

    if (!file.data && is_turned_jpeg(load, name) &&
        !gft_resource->read(load, name, &file, NULL, NULL)) {
        file = (gft_bytes){0};
    }
    const image_orientation orientation = image_find_orientation(file);
    uint8_t *copy = file.data && orientation.value != IMAGE_UPRIGHT
                        ? gft_allocate(load->scratch, file.size, 0)
                        : NULL;
    if (copy) {
        file.data = memcpy(copy, file.data, file.size);
        copy[orientation.offset] = IMAGE_UPRIGHT;
    }
    const gft_type *type = gft_type_of(gft_image);
    const gft_handle image = file.data ? gft_resource->embed(load, type, name, file)
                                       : gft_resource->depend(load, type, name, NULL);
    return gft_handle_as(gft_image, image);
}

static bool make_checker(gft_load *load) {
    static const uint8_t colors[2][IMAGE_CHANNELS] = {{255, 0, 255, 255}, {0, 0, 0, 255}};
    uint8_t pixels[PLACEHOLDER_SIDE * PLACEHOLDER_SIDE * IMAGE_CHANNELS];
    for (size_t y = 0; y < PLACEHOLDER_SIDE; y++) {
        for (size_t x = 0; x < PLACEHOLDER_SIDE; x++) {
            memcpy(pixels + (y * PLACEHOLDER_SIDE + x) * IMAGE_CHANNELS,
                   colors[(x / PLACEHOLDER_SQUARE + y / PLACEHOLDER_SQUARE) % 2], IMAGE_CHANNELS);
        }
    }
    return make_image(
        load,
        &(gft_image_data){.width = PLACEHOLDER_SIDE, .height = PLACEHOLDER_SIDE, .pixels = pixels});
}

// The load's bytes are a gft_image_data.
static bool copy_image(gft_load *load) {
    gft_image_data given;
    memcpy(&given, load->bytes.data, sizeof given);
    return image_check_size(given.width, given.height, &load->error) && make_image(load, &given);
}

static gft_image create(const char *name, const gft_image_data *image) {
    const gft_bytes bytes = {(const uint8_t *)image, sizeof *image};
    const gft_handle made = gft_resource->create(gft_type_of(gft_image), name, bytes, copy_image);
    return gft_handle_as(gft_image, made);
}

GFT_STRUCT(image_header, (uint32_t, width), (uint32_t, height), (bool, has_radiance));

static void pack(gft_packing *packing, const void *data) {
    const gft_image_data *image = data;
    const image_header header = {image->width, image->height, image->radiance != NULL};
    const size_t count = (size_t)image->width * image->height;
    gft_resource->pack_value(packing, gft_type_of(image_header), &header);
    gft_resource->pack_bytes(packing, image->pixels, count, IMAGE_CHANNELS);
    gft_resource->pack_bytes(packing, image->radiance, image->radiance ? count : 0,
                             3 * sizeof(float));
}

static bool unpack(gft_load *load) {
    image_header header = {0};
    if (!gft_resource->unpack_value(load, gft_type_of(image_header), &header) ||
        !image_check_size(header.width, header.height, &load->error)) {
        return false;
    }
    gft_image_data *image = gft_new(load->allocator, gft_image_data, 1);
    if (!image) {
        return gft_fail(&load->error, "out of memory");
    }
    const size_t count = (size_t)header.width * header.height;
    *image = (gft_image_data){.width = header.width,
                              .height = header.height,
                              .pixels = gft_resource->unpack_bytes(load, count, IMAGE_CHANNELS)};
    image->opaque = image->pixels && image_is_opaque(image->pixels, count);
    if (header.has_radiance) {
        image->radiance = gft_resource->unpack_bytes(load, count, 3 * sizeof(float));
    }
    load->data = image;
    return image->pixels && (image->radiance || !header.has_radiance);
}

typedef struct png_output {
    const char *path;
    gft_error cause;
    bool written;
} png_output;

// stb hands over the whole file in one call.
static void write_encoded(void *context, void *data, int size) {
    png_output *output = context;
    output->written =
        gft_platform->write_file(output->path, (gft_bytes){data, (size_t)size}, &output->cause);
}

static bool save_png(const char *path, const gft_image_data *image, gft_error *error) {
    // The encoder counts in ints, and its output can be a little larger than its input.
    const uint64_t count = (uint64_t)image->width * image->height;
    if (count == 0 || count > INT_MAX / 2 / IMAGE_CHANNELS || !image->pixels) {
        return gft_fail(error, "cannot write %s: the image is %s", path,
                        count && image->pixels ? "too large" : "empty");
    }
    png_output output = {.path = path, .cause = {"out of memory"}};
    stbi_write_png_to_func(write_encoded, &output, (int)image->width, (int)image->height,
                           IMAGE_CHANNELS, image->pixels, 0);
    return output.written || gft_fail(error, "cannot write %s: %s", path, output.cause.message);
}

static void attach(void) {
    gft_resource->loader(&(gft_loader){
        .struct_size = sizeof(gft_loader),
        .name = "image",
        .type = gft_type_of(gft_image),
        .extensions = ".png .jpg .jpeg .webp .tga .bmp .hdr",
        .recognize = image_has_signature,
        .decode = decode_image,
        .placeholder = make_checker,
    });
    sheets_attach();
    gft_resource->packer(
        &(gft_packer){.type = gft_type_of(gft_image), .pack = pack, .unpack = unpack});
}

static const gft_images_api api = {save_png, create, decode_for_loader, load_texture};

GFT_MODULE(image, provides(images, api), uses(resource), uses(memory), uses(platform), uses(json),
           attach, formats(sheet = sheet_grid_keys));
