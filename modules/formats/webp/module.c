// The webp module: decompresses WebP images, through libwebp.
#include <graft/decompress.h>
#include <graft/module.h>

#include <webp/decode.h>
#include <webp/demux.h>

enum { CHANNELS = 4 };

static bool fail_as_damaged(gft_error *error) {
    return gft_fail(error, "its WebP data is damaged; save it again");
}

static bool decode_first_frame(gft_webp_image *image, size_t size) {
    const WebPData file = {image->compressed.data, image->compressed.size};
    WebPAnimDecoder *decoder = WebPAnimDecoderNew(&file, NULL);
    WebPAnimInfo info;
    uint8_t *canvas = NULL;
    int time = 0;
    const bool decoded = decoder && WebPAnimDecoderGetInfo(decoder, &info) &&
                         info.canvas_width == image->width && info.canvas_height == image->height &&
                         WebPAnimDecoderGetNext(decoder, &canvas, &time);
    if (decoded) {
        memcpy(image->pixels, canvas, size);
        image->frame_count = info.frame_count;
    }
    WebPAnimDecoderDelete(decoder);
    return decoded;
}

static bool decompress(gft_webp_image *image, gft_allocator allocator, gft_error *error) {
    const gft_bytes file = image->compressed;
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(file.data, file.size, &features) != VP8_STATUS_OK) {
        return fail_as_damaged(error);
    }
    image->width = (uint32_t)features.width;
    image->height = (uint32_t)features.height;
    image->frame_count = 1;
    if (image->width > image->longest_side || image->height > image->longest_side) {
        return gft_fail(error, "it is %u by %u pixels, and each side must be from 1 to %u",
                        image->width, image->height, image->longest_side);
    }
    const size_t size = (size_t)image->width * image->height * CHANNELS;
    image->pixels = gft_new(allocator, uint8_t, size);
    if (!image->pixels) {
        return gft_fail(error, "out of memory for %u by %u pixels", image->width, image->height);
    }
    const bool decoded = features.has_animation
                             ? decode_first_frame(image, size)
                             : WebPDecodeRGBAInto(file.data, file.size, image->pixels, size,
                                                  features.width * CHANNELS) != NULL;
    return decoded || fail_as_damaged(error);
}

static void attach(void) {
    const gft_webp_fn typed = decompress;
    gft_resource->decompressor(GFT_DECOMPRESSOR_WEBP, (gft_function)typed);
}

// Every WebP file has "WEBPVP8" in its header, whatever its name and wherever it lies.
GFT_MODULE(webp, uses(resource), attach, not_saved, shipped_for("WEBPVP8 EXT_texture_webp .webp"));
