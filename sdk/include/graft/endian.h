// Whole numbers as file formats store them, at any alignment. Any thread.
#ifndef GRAFT_ENDIAN_H
#define GRAFT_ENDIAN_H

#include <graft/base.h>

// Reads an unsigned number of `size` bytes, from 0 to 4, whose lowest byte comes first. The caller
// has checked that the bytes are there.
static inline uint32_t gft_little_endian(const uint8_t *bytes, size_t size) {
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++) {
        value |= (uint32_t)bytes[i] << 8 * i;
    }
    return value;
}

// Reads an unsigned number of `size` bytes, from 0 to 4, whose highest byte comes first. The caller
// has checked that the bytes are there.
static inline uint32_t gft_big_endian(const uint8_t *bytes, size_t size) {
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++) {
        value = value << 8 | bytes[i];
    }
    return value;
}

#endif
