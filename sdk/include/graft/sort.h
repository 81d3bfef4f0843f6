// A stable radix sort of 64-bit keys, which takes no memory of its own.
#ifndef GRAFT_SORT_H
#define GRAFT_SORT_H

#include <graft/base.h>

// One item for gft_sort: its key, and a value that goes with it, such as an index.
typedef struct gft_sort_item {
    uint64_t key;
    uint32_t value;
} gft_sort_item;

// A key for a float, such that keys sort in the order of their numbers.
static inline uint32_t gft_sort_key_of(float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits >> 31 ? ~bits : bits | 0x80000000u;
}

// Sorts the items by ascending key, and keeps equal keys in their order. `spare` has room for
// `count` items. Returns whichever of `items` and `spare` holds the result. Bytes in which all keys
// agree cost nothing, and neither do items that are in order already.
static inline gft_sort_item *gft_sort(gft_sort_item *items, gft_sort_item *spare, uint32_t count) {
    uint64_t differing = 0;
    bool ordered = true;
    for (uint32_t i = 1; i < count; i++) {
        differing |= items[i].key ^ items[0].key;
        ordered &= items[i - 1].key <= items[i].key;
    }
    for (uint32_t shift = 0; shift < 64 && !ordered; shift += 8) {
        if (!(differing >> shift & UINT8_MAX)) {
            continue;
        }
        uint32_t starts[UINT8_MAX + 2] = {0};
        for (uint32_t i = 0; i < count; i++) {
            starts[(items[i].key >> shift & UINT8_MAX) + 1]++;
        }
        for (uint32_t digit = 0; digit < UINT8_MAX; digit++) {
            starts[digit + 1] += starts[digit];
        }
        for (uint32_t i = 0; i < count; i++) {
            spare[starts[items[i].key >> shift & UINT8_MAX]++] = items[i];
        }
        gft_sort_item *const sorted = spare;
        spare = items;
        items = sorted;
    }
    return items;
}

#endif
