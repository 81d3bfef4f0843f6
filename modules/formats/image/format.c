// Checks an image file before it is decoded. stb_image would fill what a BMP or TGA file lacks with
// zeros, so a save caught half-way would replace a good texture with a black one.
#include "format.h"

#include <graft/endian.h>

#include <limits.h>
#include <stdlib.h>

enum { PNG_SIGNATURE = 8, TGA_HEADER = 18 };

static bool starts_with(gft_bytes bytes, const char *signature) {
    return bytes.size >= strlen(signature) && memcmp(bytes.data, signature, strlen(signature)) == 0;
}

// A field that the file has no room for reads as 0, and a later check of the length refuses it.
static uint32_t little_endian(gft_bytes bytes, size_t at, size_t size) {
    return at + size <= bytes.size ? gft_little_endian(bytes.data + at, size) : 0;
}

static uint32_t big_endian(gft_bytes bytes, size_t at, size_t size) {
    return at + size <= bytes.size ? gft_big_endian(bytes.data + at, size) : 0;
}

static bool is_png(gft_bytes bytes) {
    return starts_with(bytes, "\x89PNG\r\n\x1a\n");
}

bool image_is_jpeg(gft_bytes bytes) {
    return starts_with(bytes, "\xff\xd8\xff");
}

bool image_is_webp(gft_bytes bytes) {
    return starts_with(bytes, "RIFF") && bytes.size >= 12 && memcmp(bytes.data + 8, "WEBP", 4) == 0;
}

static bool is_bmp(gft_bytes bytes) {
    const uint32_t header = little_endian(bytes, 14, 4);
    return starts_with(bytes, "BM") &&
           (header == 12 || header == 40 || header == 56 || header == 108 || header == 124);
}

bool image_is_hdr(gft_bytes bytes) {
    return starts_with(bytes, "#?RADIANCE\n") || starts_with(bytes, "#?RGBE\n");
}

// The types are 1 to 3 (palette, colour, grey), plus 8 if the pixels are run-length encoded.
static bool may_be_tga(gft_bytes bytes) {
    const uint32_t type = little_endian(bytes, 2, 1) & ~8u;
    return bytes.size >= TGA_HEADER && bytes.data[1] <= 1 && type >= 1 && type <= 3;
}

bool image_has_signature(gft_bytes bytes) {
    return is_png(bytes) || image_is_jpeg(bytes) || image_is_webp(bytes) || is_bmp(bytes) ||
           image_is_hdr(bytes);
}

bool image_check_size(int64_t width, int64_t height, gft_error *error) {
    return (width >= 1 && width <= IMAGE_MAX_SIDE && height >= 1 && height <= IMAGE_MAX_SIDE) ||
           gft_fail(error, "it is %lld by %lld pixels, and each side must be from 1 to %d",
                    (long long)width, (long long)height, IMAGE_MAX_SIDE);
}

static bool check_length(gft_bytes bytes, uint64_t needed, gft_error *error) {
    return needed <= bytes.size ||
           gft_fail(error, "the file is cut short after %zu bytes; save it again", bytes.size);
}

static bool check_png(gft_bytes bytes, gft_error *error) {
    // A chunk is its data's length, its name, the data and a checksum.
    bool ended = false;
    for (uint64_t at = PNG_SIGNATURE; !ended;) {
        const uint64_t end = at + 12 + big_endian(bytes, at, 4);
        if (!check_length(bytes, end, error)) {
            return false;
        }
        const uint8_t *name = bytes.data + at + 4;
        if (memcmp(name, "IHDR", 4) == 0 &&
            !image_check_size(big_endian(bytes, at + 8, 4), big_endian(bytes, at + 12, 4), error)) {
            return false;
        }
        ended = memcmp(name, "IEND", 4) == 0;
        at = end;
    }
    return true;
}

// Segments are stepped over by their lengths, since a thumbnail in one has an end marker too.
static bool check_jpeg(gft_bytes bytes, gft_error *error) {
    enum { FIRST_FRAME = 0xc0, LAST_FRAME = 0xc2, FIRST_RESTART = 0xd0, END = 0xd9 };
    size_t at = 2;
    while (at + 1 < bytes.size && !(bytes.data[at] == 0xff && bytes.data[at + 1] == END)) {
        const uint8_t marker = bytes.data[at] == 0xff ? bytes.data[at + 1] : 0;
        if (marker >= FIRST_FRAME && marker <= LAST_FRAME && at + 9 <= bytes.size &&
            !image_check_size(big_endian(bytes, at + 7, 2), big_endian(bytes, at + 5, 2), error)) {
            return false;
        }
        const bool has_length =
            marker >= FIRST_FRAME && marker != 0xff && (marker < FIRST_RESTART || marker > END);
        at += has_length ? 2 + (size_t)big_endian(bytes, at + 2, 2) : 1;
    }
    return check_length(bytes, at + 2, error);
}

static bool check_bmp(gft_bytes bytes, gft_error *error) {
    const size_t field = little_endian(bytes, 14, 4) == 12 ? 2 : 4;
    const int64_t width = (int32_t)little_endian(bytes, 18, field);
    const int64_t height = llabs((int32_t)little_endian(bytes, 18 + field, field));
    const uint64_t pixel_bits = little_endian(bytes, 20 + 2 * field, 2);
    const uint32_t compression = field == 4 ? little_endian(bytes, 30, 4) : 0;
    if (!check_length(bytes, 14 + (uint64_t)little_endian(bytes, 14, 4), error) ||
        !image_check_size(width, height, error)) {
        return false;
    }
    if (compression != 0 && compression != 3) {
        return gft_fail(error, "compressed BMP files are not read; save it as PNG");
    }
    const uint64_t row = ((uint64_t)width * pixel_bits + 31) / 32 * 4;
    return check_length(bytes, little_endian(bytes, 10, 4) + row * (uint64_t)height, error);
}

static bool check_tga(gft_bytes bytes, gft_error *error) {
    const uint64_t width = little_endian(bytes, 12, 2);
    const uint64_t height = little_endian(bytes, 14, 2);
    const uint64_t pixel_size = (bytes.data[16] + 7u) / 8;
    const uint64_t palette =
        (uint64_t)bytes.data[1] * little_endian(bytes, 5, 2) * ((bytes.data[7] + 7u) / 8);
    uint64_t end = TGA_HEADER + bytes.data[0] + palette;
    if (!(bytes.data[2] & 8)) {
        end += width * height * pixel_size;
    }
    // A packet is a count and then either that many pixels or, if its top bit is set, one to
    // repeat.
    for (uint64_t done = 0; (bytes.data[2] & 8) && done < width * height && end <= bytes.size;) {
        const uint32_t packet = little_endian(bytes, end, 1);
        const uint64_t count = (packet & 127) + 1;
        end += 1 + (packet & 128 ? 1 : count) * pixel_size;
        done += count;
    }
    return image_check_size((int64_t)width, (int64_t)height, error) &&
           check_length(bytes, end, error);
}

// A packed row is a mark of four bytes, and then runs for each of the four channels in turn.
static bool check_hdr_row(gft_bytes bytes, uint64_t *at, uint32_t width, gft_error *error) {
    if (!check_length(bytes, *at + 4, error)) {
        return false;
    }
    bool is_valid = big_endian(bytes, *at, 4) == (0x02020000 | width);
    *at += 4;
    for (uint32_t done = 0; is_valid && done < 4 * width;) {
        const uint32_t packet = little_endian(bytes, *at, 1);
        const uint32_t count = packet > 128 ? packet - 128 : packet;
        *at += 1 + (packet > 128 ? 1 : count);
        if (!check_length(bytes, *at, error)) {
            return false;
        }
        is_valid = count > 0 && done % width + count <= width;
        done += count;
    }
    return is_valid || gft_fail(error, "a row of its pixels is corrupt; save it again");
}

// The header ends with an empty line, and the size follows on a line of its own.
static bool check_hdr(gft_bytes bytes, gft_error *error) {
    const char *text = (const char *)bytes.data;
    const char *gap = strstr(text, "\n\n");
    const char *end = gap ? strchr(gap + 2, '\n') : NULL;
    if (!end) {
        return check_length(bytes, UINT64_MAX, error);
    }
    char *rest = NULL;
    const int64_t height = strncmp(gap + 2, "-Y ", 3) == 0 ? strtoll(gap + 5, &rest, 10) : 0;
    if (!rest || strncmp(rest, " +X ", 4) != 0) {
        return gft_fail(error, "its rows do not run from the top left; save it as \"-Y +X\"");
    }
    const int64_t width = strtoll(rest + 4, NULL, 10);
    uint64_t at = (uint64_t)(end + 1 - text);
    bool whole = image_check_size(width, height, error);
    if (whole && (width < 8 || big_endian(bytes, at, 3) >> 7 != 0x020200 >> 7)) {
        return check_length(bytes, at + (uint64_t)(width * height) * 4, error);
    }
    for (int64_t row = 0; whole && row < height; row++) {
        whole = check_hdr_row(bytes, &at, (uint32_t)width, error);
    }
    return whole;
}

bool image_check(gft_bytes bytes, gft_error *error) {
    if (bytes.size == 0 || bytes.size > INT_MAX) {
        return gft_fail(error, "the file is %s", bytes.size ? "2 GiB or larger" : "empty");
    }
    if (is_png(bytes)) {
        return check_png(bytes, error);
    }
    if (image_is_jpeg(bytes)) {
        return check_jpeg(bytes, error);
    }
    if (image_is_webp(bytes)) {
        return check_length(bytes, 8 + (uint64_t)little_endian(bytes, 4, 4), error);
    }
    if (is_bmp(bytes)) {
        return check_bmp(bytes, error);
    }
    if (image_is_hdr(bytes)) {
        return check_hdr(bytes, error);
    }
    if (may_be_tga(bytes)) {
        return check_tga(bytes, error);
    }
    return gft_fail(error,
                    "it is not a PNG, JPEG, WebP, TGA, BMP or HDR file; save it as one of those");
}
