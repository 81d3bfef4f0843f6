// Images: PNG, JPEG, TGA, BMP and HDR files as pixels in memory.
#ifndef GRAFT_IMAGE_H
#define GRAFT_IMAGE_H

#include <graft/resource.h>

// Rows run from the top. Whether the colours are sRGB is up to the material slot that uses them.
typedef struct gft_image_data {
    uint32_t width;
    uint32_t height;
    const uint8_t *pixels; // red, green, blue and straight alpha, a byte each
    bool opaque;           // every alpha is 255
    // Of an HDR file, else NULL: linear red, green and blue, which `pixels` has clipped, as sRGB.
    const float *radiance;
    GFT_SPARE(2);
} gft_image_data;

GFT_RESOURCE(gft_image, gft_image_data);

GFT_INTERFACE(images, 1,
    // Any thread.
    (bool, save_png, (const char *path, const gft_image_data *image, gft_error *error)),
    // The image "memory:NAME", of a copy of the radiance, or else of the pixels, or else transparent.
    // It is held as one that was loaded, and replaces another of that name. A bad size is logged,
    // and gives the placeholder. `opaque` is not read. Main thread.
    (gft_image, create, (const char *name, const gft_image_data *image)));

#endif
