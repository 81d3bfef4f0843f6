// Careful reading of a library's file, which may be cut short or half written.
#ifndef PLATFORM_IMAGE_H
#define PLATFORM_IMAGE_H

#include <graft/base.h>

#define IMAGE_UNFINISHED "it is truncated, or still being written"

static inline bool image_holds(gft_bytes image, uint64_t offset, uint64_t size) {
    return offset <= image.size && size <= image.size - offset;
}

// Copies out item `index` of a table. One that lies outside the image reads as zero.
static inline void image_read(gft_bytes image, uint64_t table, uint64_t index, void *item,
                              size_t size) {
    memset(item, 0, size);
    if (table <= image.size && image_holds(image, table + index * size, size)) {
        memcpy(item, image.data + table + index * size, size);
    }
}

// The empty text if it does not end within the image.
static inline const char *image_text(gft_bytes image, uint64_t offset) {
    return offset < image.size && memchr(image.data + offset, 0, image.size - offset)
               ? (const char *)image.data + offset
               : "";
}

// Whether they are all zero, or hold a run of that many zeros.
static inline bool image_has_hole(const uint8_t *bytes, size_t size, size_t hole) {
    size_t run = 0;
    for (size_t at = 0; at < size && run < hole; at++) {
        run = bytes[at] ? 0 : run + 1;
    }
    return run >= hole || (size > 0 && run == size);
}

// A variable's name as its author wrote it: without gcc's ".1" or the mangling of a C++ static.
// False for those that the toolchain adds.
static inline bool image_variable_name(char *out, size_t capacity, const char *symbol) {
    size_t length = strlen(symbol);
    const char *dot = strrchr(symbol, '.');
    if (strncmp(symbol, "_ZL", 3) == 0) {
        symbol += 3 + strspn(symbol + 3, "0123456789");
    } else if (dot && dot[1] >= '0' && dot[1] <= '9') {
        length = (size_t)(dot - symbol);
    }
    (void)snprintf(out, capacity, "%.*s", (int)length, symbol);
    const bool local_to_cxx_function = strncmp(out, "_ZZ", 3) == 0;
    return out[0] != '\0' && out[0] != '.' && (out[0] != '_' || local_to_cxx_function) &&
           strcmp(out, "completed") != 0 && strncmp(out, "DW.", 3) != 0;
}

#endif
