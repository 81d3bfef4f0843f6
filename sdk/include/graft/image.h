// Images: PNG, JPEG, TGA, BMP and HDR files as pixels in memory.
#ifndef GRAFT_IMAGE_H
#define GRAFT_IMAGE_H

#include <graft/resource.h>

// An image's pixels, in rows from the top. Whether the colours are sRGB is up to the material slot
// that uses them. A loaded image belongs to the resource, and is valid until the frame ends.
typedef struct gft_image_data {
    uint32_t width;
    uint32_t height;
    const uint8_t *pixels; // red, green, blue and straight alpha, a byte each
    bool opaque;           // every alpha is 255
    // Of an HDR file, else NULL: linear red, green and blue, which `pixels` has clipped, as sRGB.
    const float *radiance;
    GFT_SPARE(2);
} gft_image_data;

// A handle to an image. This also declares gft_image_load, gft_image_request and gft_image_get; see
// GFT_RESOURCE.
GFT_RESOURCE(gft_image, gft_image_data);

// Writing images, and making them in code, from the `image` module.
GFT_INTERFACE(images, 1,
    // Writes the image's `pixels` as a PNG file, at a path of the operating system's. False, with
    // the cause in `error`, if the image is empty or too large, or the file cannot be written. Any
    // thread.
    (bool, save_png, (const char *path, const gft_image_data *image, gft_error *error)),
    // Makes the image "memory:NAME", or replaces the data of the one that has this name. It copies
    // `radiance` if that is set, or else `pixels`; with neither it is transparent. The calling
    // module holds a reference, as after a load. A bad size is logged, and gives the placeholder.
    // `opaque` is not read. Main thread.
    (gft_image, create, (const char *name, const gft_image_data *image)));

#endif
