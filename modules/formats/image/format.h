// Tells the image formats apart, and checks what stb_image does not: that a file is all there.
#ifndef IMAGE_FORMAT_H
#define IMAGE_FORMAT_H

#include <graft/base.h>

enum { IMAGE_MAX_SIDE = 16384 };

// Whether the first bytes are those of a PNG, JPEG, WebP, BMP or HDR file. TGA has no signature.
bool image_has_signature(gft_bytes bytes);
bool image_is_jpeg(gft_bytes bytes);
bool image_is_webp(gft_bytes bytes);
bool image_is_hdr(gft_bytes bytes);

bool image_check_size(int64_t width, int64_t height, gft_error *error);
// Fails unless the file is in one of the six formats, within the limits on size, and complete.
bool image_check(gft_bytes bytes, gft_error *error);

#endif
