// The image module: decodes and writes image files, through stb.
#include "format.h"

#include <graft/image.h>
#include <graft/math.h>
#include <graft/memory.h>
#include <graft/module.h>
#include <graft/platform.h>

#include <stb_image.h>
#include <stb_image_write.h>

#include <limits.h>

enum { CHANNELS = 4, PLACEHOLDER_SIDE = 32, PLACEHOLDER_SQUARE = 8 };

static bool is_opaque(const uint8_t *pixels, size_t size) {
    uint8_t alphas = 255;
    for (size_t i = CHANNELS - 1; i < size; i += CHANNELS) {
        alphas &= pixels[i];
    }
    return alphas == 255;
}

static bool make_image(gft_load *load, uint32_t width, uint32_t height, const uint8_t *pixels) {
    const size_t size = (size_t)width * height * CHANNELS;
    gft_image_data *image = gft_new(load->allocator, gft_image_data, 1);
    uint8_t *copy = gft_allocate(load->allocator, size, 0);
    if (!image || !copy) {
        return gft_fail(&load->error, "out of memory for %u by %u pixels", width, height);
    }
    if (pixels) {
        memcpy(copy, pixels, size);
    } else {
        memset(copy, 0, size);
    }
    *image = (gft_image_data){.width = width,
                              .height = height,
                              .pixels = copy,
                              .opaque = is_opaque(copy, size),
                              .radiance = NULL};
    load->data = image;
    return true;
}

static bool fail_to_decode(gft_load *load) {
    const char *reason = stbi_failure_reason();
    return gft_fail(&load->error, "it cannot be decoded (%s); save it again",
                    reason && *reason ? reason : "corrupt");
}

// Finds the nearest sRGB byte by halving. `halfway[i]` is the light between bytes i - 1 and i.
static uint8_t encode_srgb(float light, const float *halfway) {
    uint32_t byte = 0;
    for (uint32_t step = 128; step; step /= 2) {
        byte += light >= halfway[byte + step] ? step : 0;
    }
    return (uint8_t)byte;
}

static bool make_hdr_image(gft_load *load, uint32_t width, uint32_t height, const float *radiance) {
    const size_t count = (size_t)width * height;
    gft_image_data *image = gft_new(load->allocator, gft_image_data, 1);
    float *copy = gft_allocate(load->allocator, count * 3 * sizeof(float), 0);
    uint8_t *pixels = gft_allocate(load->allocator, count * CHANNELS, 0);
    if (!image || !copy || !pixels) {
        return gft_fail(&load->error, "out of memory for %u by %u pixels", width, height);
    }
    float halfway[256] = {0};
    for (size_t i = 1; i < GFT_COUNT(halfway); i++) {
        halfway[i] = gft_srgb_to_linear(((float)i - 0.5f) / 255);
    }
    memcpy(copy, radiance, count * 3 * sizeof(float));
    for (size_t i = 0; i < count * CHANNELS; i++) {
        pixels[i] = i % CHANNELS == 3 ? 255 : encode_srgb(copy[i - i / CHANNELS], halfway);
    }
    *image = (gft_image_data){
        .width = width, .height = height, .pixels = pixels, .opaque = true, .radiance = copy};
    load->data = image;
    return true;
}

static bool decode_hdr(gft_load *load) {
    int width = 0;
    int height = 0;
    float *radiance =
        stbi_loadf_from_memory(load->bytes.data, (int)load->bytes.size, &width, &height, NULL, 3);
    const bool made = radiance ? make_hdr_image(load, (uint32_t)width, (uint32_t)height, radiance)
                               : fail_to_decode(load);
    stbi_image_free(radiance);
    return made;
}

static bool decode_image(gft_load *load) {
    if (!image_check(load->bytes, &load->error)) {
        return false;
    }
    if (image_is_hdr(load->bytes)) {
        return decode_hdr(load);
    }
    int width = 0;
    int height = 0;
    uint8_t *pixels = stbi_load_from_memory(load->bytes.data, (int)load->bytes.size, &width,
                                            &height, NULL, CHANNELS);
    const bool made =
        pixels ? make_image(load, (uint32_t)width, (uint32_t)height, pixels) : fail_to_decode(load);
    stbi_image_free(pixels);
    return made;
}

static bool make_checker(gft_load *load) {
    static const uint8_t colors[2][CHANNELS] = {{255, 0, 255, 255}, {0, 0, 0, 255}};
    uint8_t pixels[PLACEHOLDER_SIDE * PLACEHOLDER_SIDE * CHANNELS];
    for (size_t y = 0; y < PLACEHOLDER_SIDE; y++) {
        for (size_t x = 0; x < PLACEHOLDER_SIDE; x++) {
            memcpy(pixels + (y * PLACEHOLDER_SIDE + x) * CHANNELS,
                   colors[(x / PLACEHOLDER_SQUARE + y / PLACEHOLDER_SQUARE) % 2], CHANNELS);
        }
    }
    return make_image(load, PLACEHOLDER_SIDE, PLACEHOLDER_SIDE, pixels);
}

// The load's bytes are a gft_image_data.
static bool copy_image(gft_load *load) {
    gft_image_data given;
    memcpy(&given, load->bytes.data, sizeof given);
    if (!image_check_size(given.width, given.height, &load->error)) {
        return false;
    }
    return given.radiance ? make_hdr_image(load, given.width, given.height, given.radiance)
                          : make_image(load, given.width, given.height, given.pixels);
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
    gft_resource->pack_bytes(packing, image->pixels, count, CHANNELS);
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
                              .pixels = gft_resource->unpack_bytes(load, count, CHANNELS)};
    image->opaque = image->pixels && is_opaque(image->pixels, count * CHANNELS);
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
    if (count == 0 || count > INT_MAX / 2 / CHANNELS || !image->pixels) {
        return gft_fail(error, "cannot write %s: the image is %s", path,
                        count && image->pixels ? "too large" : "empty");
    }
    png_output output = {.path = path, .cause = {"out of memory"}};
    stbi_write_png_to_func(write_encoded, &output, (int)image->width, (int)image->height, CHANNELS,
                           image->pixels, 0);
    return output.written || gft_fail(error, "cannot write %s: %s", path, output.cause.message);
}

static void attach(void) {
    gft_resource->loader(&(gft_loader){
        .struct_size = sizeof(gft_loader),
        .name = "image",
        .type = gft_type_of(gft_image),
        .extensions = ".png .jpg .jpeg .tga .bmp .hdr",
        .recognize = image_has_signature,
        .decode = decode_image,
        .placeholder = make_checker,
    });
    gft_resource->packer(
        &(gft_packer){.type = gft_type_of(gft_image), .pack = pack, .unpack = unpack});
}

static const gft_images_api api = {save_png, create};

GFT_MODULE(image, provides(images, api), uses(resource), uses(memory), uses(platform), attach);
