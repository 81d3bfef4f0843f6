// Images: PNG, JPEG, WebP, TGA, BMP and HDR files as pixels in memory.
#ifndef GRAFT_IMAGE_H
#define GRAFT_IMAGE_H

#include <graft/resource.h>

// The frames and clips of an image that is a sprite sheet. It is defined in <graft/sprite_sheet.h>.
typedef struct gft_sprite_sheet gft_sprite_sheet;

// An image's pixels, in rows from the top. Whether the colours are sRGB is up to the material slot
// that uses them. A loaded image belongs to the resource, and is valid until the frame ends.
typedef struct gft_image_data {
    uint32_t width;
    uint32_t height;
    const uint8_t *pixels; // red, green, blue and straight alpha, a byte each
    bool opaque;           // every alpha is 255
    // Of an HDR file, else NULL: linear red, green and blue, which `pixels` has clipped, as sRGB.
    const float *radiance;
    const gft_sprite_sheet
        *sheet; // of an image that was loaded from a sprite sheet's JSON file, else NULL
    GFT_SPARE(1);
} gft_image_data;

// A handle to an image. This also declares gft_image_load, gft_image_request and gft_image_get; see
// GFT_RESOURCE.
GFT_RESOURCE(gft_image, gft_image_data);

// Writing images, making them in code and reading them for other loaders, from the `image` module.
GFT_INTERFACE(images, 1,
    // Writes the image's `pixels` as a PNG file, at a path of the operating system's. False, with
    // the cause in `error`, if the image is empty or too large, or the file cannot be written. Any
    // thread.
    (bool, save_png, (const char *path, const gft_image_data *image, gft_error *error)),
    // Makes the image "memory:NAME", or replaces the data of the one that has this name. It copies
    // `radiance` if that is set, or else `pixels`; with neither it is transparent. The calling
    // module holds a reference, as after a load. A bad size is logged, and gives the placeholder.
    // `opaque` and `sheet` are not read. Main thread.
    (gft_image, create, (const char *name, const gft_image_data *image)),
    // Decodes an image file's bytes for a loader that needs the pixels, into the load's `scratch`.
    // They are as the file stores them, whatever its EXIF orientation, in one block that may be
    // freed early. False, with the cause in `error`, if it is no image that can be read. Call it
    // only from a loader's `decode` or `load`.
    (bool, decode, (gft_load *load, gft_bytes file, gft_image_data *image, gft_error *error)),
    // Does the work of gft_image_load_texture, which is the one to call. Call it only from a
    // loader's `load`.
    (gft_image, load_texture, (gft_load *load, const char *name, gft_bytes embedded)));

// Loads a texture of the model that is being loaded, which then holds it. If `embedded` has data,
// that is the image's file and `name` its label; otherwise `name` is its path. A JPEG's EXIF
// orientation is not applied, since texture coordinates refer to the pixels as they are stored. It
// fails as gft_resource's `depend` and `embed` do. Call it only from a loader's `load`, in a module
// that lists `optional(images)`.
static inline gft_image gft_image_load_texture(gft_load *load, const char *name,
                                               gft_bytes embedded) {
    if (gft_images) {
        return gft_images->load_texture(load, name, embedded);
    }
    const gft_type *type = gft_type_of(gft_image);
    const gft_handle image = embedded.data ? gft_resource->embed(load, type, name, embedded)
                                           : gft_resource->depend(load, type, name, NULL);
    return gft_handle_as(gft_image, image);
}

#endif
