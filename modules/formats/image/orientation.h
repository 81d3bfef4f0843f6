// A JPEG's EXIF orientation: how the pixels that a camera stored are to be turned for display.
#ifndef IMAGE_ORIENTATION_H
#define IMAGE_ORIENTATION_H

#include <graft/base.h>

enum { IMAGE_CHANNELS = 4, IMAGE_UPRIGHT = 1 };

typedef struct image_orientation {
    uint32_t value; // from 1 to 8, as EXIF numbers them
    size_t offset;  // of the byte in the file that holds it, unless it is IMAGE_UPRIGHT
} image_orientation;

// `file` may be only the beginning of one. It is upright unless it is a JPEG whose EXIF data can be
// read and says otherwise.
image_orientation image_find_orientation(gft_bytes file);

// Whether the orientation exchanges the width and the height.
static inline bool image_is_transposed(uint32_t orientation) {
    return orientation > 4;
}

// Copies RGBA pixels, turning them upright. The size is that of `stored`.
void image_copy_upright(uint8_t *upright, const uint8_t *stored, uint32_t width, uint32_t height,
                        uint32_t orientation);

#endif
