// Decodes image files, through stb and the WebP decompressor, and copies pixels.
#include "pixels.h"

#include "format.h"

#include <graft/decompress.h>
#include <graft/math.h>
#include <graft/memory.h>

#include <stb_image.h>

bool image_is_opaque(const uint8_t *pixels, size_t count) {
    uint8_t alphas = 255;
    for (size_t i = 0; i < count; i++) {
        alphas &= pixels[i * IMAGE_CHANNELS + 3];
    }
    return alphas == 255;
}

// Finds the nearest sRGB byte by halving. `halfway[i]` is the light between bytes i - 1 and i.
static uint8_t encode_srgb(float light, const float *halfway) {
    uint32_t byte = 0;
    for (uint32_t step = 128; step; step /= 2) {
        byte += light >= halfway[byte + step] ? step : 0;
    }
    return (uint8_t)byte;
}

static void clip_radiance(uint8_t *pixels, const float *radiance, size_t count) {
    float halfway[256] = {0};
    for (size_t i = 1; i < GFT_COUNT(halfway); i++) {
        halfway[i] = gft_srgb_to_linear(((float)i - 0.5f) / 255);
    }
    for (size_t i = 0; i < count * IMAGE_CHANNELS; i++) {
        pixels[i] =
            i % IMAGE_CHANNELS == 3 ? 255 : encode_srgb(radiance[i - i / IMAGE_CHANNELS], halfway);
    }
}

bool image_copy(const gft_image_data *from, uint32_t orientation, image_output out) {
    const size_t count = (size_t)from->width * from->height;
    uint8_t *pixels = gft_allocate(out.allocator, count * IMAGE_CHANNELS, 0);
    float *radiance =
        from->radiance ? gft_allocate(out.allocator, count * 3 * sizeof(float), 0) : NULL;
    if (!pixels || (from->radiance && !radiance)) {
        return gft_fail(out.error, "out of memory for %u by %u pixels", from->width, from->height);
    }
    if (radiance) {
        memcpy(radiance, from->radiance, count * 3 * sizeof(float));
        clip_radiance(pixels, radiance, count);
    } else if (from->pixels) {
        image_copy_upright(pixels, from->pixels, from->width, from->height, orientation);
    } else {
        memset(pixels, 0, count * IMAGE_CHANNELS);
    }
    const bool transposed = image_is_transposed(orientation);
    *out.image = (gft_image_data){.width = transposed ? from->height : from->width,
                                  .height = transposed ? from->width : from->height,
                                  .pixels = pixels,
                                  .opaque = image_is_opaque(pixels, count),
                                  .radiance = radiance};
    return true;
}

static bool decode_with_stb(gft_bytes file, uint32_t orientation, image_output out) {
    int width = 0;
    int height = 0;
    float *radiance = NULL;
    uint8_t *pixels = NULL;
    if (image_is_hdr(file)) {
        radiance = stbi_loadf_from_memory(file.data, (int)file.size, &width, &height, NULL, 3);
    } else {
        pixels =
            stbi_load_from_memory(file.data, (int)file.size, &width, &height, NULL, IMAGE_CHANNELS);
    }
    if (!radiance && !pixels) {
        const char *reason = stbi_failure_reason();
        return gft_fail(out.error, "it cannot be decoded (%s); save it again",
                        reason && *reason ? reason : "corrupt");
    }
    const gft_image_data decoded = {.width = (uint32_t)width,
                                    .height = (uint32_t)height,
                                    .pixels = pixels,
                                    .radiance = radiance};
    const bool copied = image_copy(&decoded, orientation, out);
    stbi_image_free(radiance);
    stbi_image_free(pixels);
    return copied;
}

static bool decode_webp(gft_load *load, gft_bytes file, image_output out) {
    const gft_webp_fn decompress =
        (gft_webp_fn)gft_resource->find_decompressor(load, GFT_DECOMPRESSOR_WEBP);
    if (!decompress) {
        return gft_fail_for_module(out.error, "a WebP image", "webp", "libwebp");
    }
    gft_webp_image webp = {.compressed = file, .longest_side = IMAGE_MAX_SIDE};
    if (!decompress(&webp, out.allocator, out.error)) {
        return false;
    }
    if (webp.frame_count > 1) {
        gft_error warning;
        gft_fail(&warning,
                 "only the first of its %u frames is shown; to animate it, export a sprite sheet",
                 webp.frame_count);
        gft_resource->warn(load, warning.message);
    }
    *out.image =
        (gft_image_data){.width = webp.width,
                         .height = webp.height,
                         .pixels = webp.pixels,
                         .opaque = image_is_opaque(webp.pixels, (size_t)webp.width * webp.height)};
    return true;
}

bool image_decode(gft_load *load, gft_bytes file, uint32_t orientation, image_output out) {
    return image_check(file, out.error) &&
           (image_is_webp(file) ? decode_webp(load, file, out)
                                : decode_with_stb(file, orientation, out));
}
