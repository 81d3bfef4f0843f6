// Makes an image's pixels: from a file's bytes, or as a copy.
#ifndef IMAGE_PIXELS_H
#define IMAGE_PIXELS_H

#include "orientation.h"

#include <graft/image.h>

// Where a new image goes. A call that returns false has written `error`.
typedef struct image_output {
    gft_image_data *image;
    gft_allocator allocator; // for its arrays
    gft_error *error;
} image_output;

bool image_is_opaque(const uint8_t *pixels, size_t count);
// `from` has a valid size. With neither pixels nor radiance it is transparent.
bool image_copy(const gft_image_data *from, uint32_t orientation, image_output out);
// Any thread, within a loader.
bool image_decode(gft_load *load, gft_bytes file, uint32_t orientation, image_output out);

#endif
