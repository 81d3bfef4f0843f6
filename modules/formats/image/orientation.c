// Reads the orientation tag of a JPEG's EXIF data, and turns pixels by it.
#include "orientation.h"

#include "format.h"

#include <graft/endian.h>

// EXIF data is a TIFF file: a byte order, and a directory of entries that each hold a tag, a type,
// a count and a value.
enum { TIFF_HEADER = 8, ENTRY_SIZE = 12, ORIENTATION_TAG = 0x112, TYPE_SHORT = 3, TYPE_LONG = 4 };

// A field that there is no room for reads as 0.
static uint32_t field_at(gft_bytes tiff, uint64_t at, size_t size) {
    if (at + size > tiff.size) {
        return 0;
    }
    return tiff.data[0] == 'M' ? gft_big_endian(tiff.data + at, size)
                               : gft_little_endian(tiff.data + at, size);
}

static image_orientation find_in_exif(gft_bytes tiff, size_t offset_in_file) {
    const bool is_tiff = tiff.size >= TIFF_HEADER &&
                         (memcmp(tiff.data, "MM\0*", 4) == 0 || memcmp(tiff.data, "II*\0", 4) == 0);
    const uint64_t directory = field_at(tiff, 4, 4);
    for (uint64_t i = 0; is_tiff && i < field_at(tiff, directory, 2); i++) {
        const uint64_t entry = directory + 2 + i * ENTRY_SIZE;
        const uint32_t type = field_at(tiff, entry + 2, 2);
        const size_t size = type == TYPE_LONG ? 4 : 2;
        const uint32_t value = field_at(tiff, entry + 8, size);
        if (field_at(tiff, entry, 2) == ORIENTATION_TAG &&
            (type == TYPE_SHORT || type == TYPE_LONG) && value >= 1 && value <= 8) {
            const size_t low_byte = tiff.data[0] == 'M' ? size - 1 : 0;
            return (image_orientation){value, offset_in_file + (size_t)entry + 8 + low_byte};
        }
    }
    return (image_orientation){.value = IMAGE_UPRIGHT};
}

image_orientation image_find_orientation(gft_bytes file) {
    enum { APP1 = 0xe1, START_OF_SCAN = 0xda, FILL = 0xff, SEGMENT_HEADER = 4 };
    static const char signature[6] = "Exif";
    size_t at = 2;
    while (image_is_jpeg(file) && at + SEGMENT_HEADER <= file.size && file.data[at] == 0xff &&
           file.data[at + 1] != START_OF_SCAN) {
        const size_t start = at + SEGMENT_HEADER + sizeof signature;
        const size_t next = at + 2 + gft_big_endian(file.data + at + 2, 2);
        const size_t end = next < file.size ? next : file.size;
        if (file.data[at + 1] == APP1 && start <= end &&
            memcmp(file.data + at + SEGMENT_HEADER, signature, sizeof signature) == 0) {
            return find_in_exif((gft_bytes){file.data + start, end - start}, start);
        }
        at = file.data[at + 1] == FILL ? at + 1 : next;
    }
    return (image_orientation){.value = IMAGE_UPRIGHT};
}

void image_copy_upright(uint8_t *upright, const uint8_t *stored, uint32_t width, uint32_t height,
                        uint32_t orientation) {
    if (orientation == IMAGE_UPRIGHT) {
        memcpy(upright, stored, (size_t)width * height * IMAGE_CHANNELS);
        return;
    }
    static const bool reverses_rows[9] = {[2] = true, [3] = true, [7] = true, [8] = true};
    static const bool reverses_columns[9] = {[3] = true, [4] = true, [6] = true, [7] = true};
    for (size_t y = 0; y < height; y++) {
        const size_t row = reverses_columns[orientation] ? height - 1 - y : y;
        for (size_t x = 0; x < width; x++) {
            const size_t column = reverses_rows[orientation] ? width - 1 - x : x;
            const size_t to =
                image_is_transposed(orientation) ? column * height + row : row * width + column;
            memcpy(upright + to * IMAGE_CHANNELS, stored + (y * width + x) * IMAGE_CHANNELS,
                   IMAGE_CHANNELS);
        }
    }
}
