// A set of small numbers, one bit each. All zero is an empty set on the runtime's heap; set
// `words.allocator` before the first number to put it elsewhere. It is a described struct, so state
// and components may hold one.
//
//     gft_bits seen = {0};
//     if (!gft_bits_add(&seen, 70)) { ... out of memory ... }
//     for (size_t n = gft_bits_next(&seen, 0); n != GFT_NO_BIT; n = gft_bits_next(&seen, n + 1)) {}
#ifndef GRAFT_BITS_H
#define GRAFT_BITS_H

#include <graft/array.h>

// A set of small numbers, one bit each. All zero is an empty set. It owns its words until
// gft_bits_free, and has no lock.
GFT_STRUCT(gft_bits, (array(uint64_t), words));

// What gft_bits_next returns when the set has no further number.
#define GFT_NO_BIT SIZE_MAX

// Makes room, so that adding a number below `total` cannot fail. False, with the set unchanged, if
// memory ran out.
#define gft_bits_reserve(bits, total) gft_bits_reserve_at(bits, total, GFT_SITE)
// Adds a number to the set. False, with the set unchanged, if memory ran out.
#define gft_bits_add(bits, number) gft_bits_add_at(bits, number, GFT_SITE)

// The position, from 0, of the highest bit that is set. The word must not be zero.
static inline uint32_t gft_highest_bit(uint64_t word) {
#ifdef __GNUC__
    return 63 ^ (uint32_t)__builtin_clzll(word);
#else
    return word > 1 ? 1 + gft_highest_bit(word >> 1) : 0;
#endif
}

// The position, from 0, of the lowest bit that is set. The word must not be zero.
static inline uint32_t gft_lowest_bit(uint64_t word) {
#ifdef __GNUC__
    return (uint32_t)__builtin_ctzll(word);
#else
    return gft_highest_bit(word & (0 - word));
#endif
}

// Internal: does the work of gft_bits_reserve, on behalf of a GFT_SITE.
static inline bool gft_bits_reserve_at(gft_bits *bits, size_t total, const char *site) {
    const size_t words = total / 64 + (total % 64 != 0);
    return words <= bits->words.count ||
           gft_raw_array_resize(&bits->words, sizeof(uint64_t), words, site);
}

// Internal: does the work of gft_bits_add, on behalf of a GFT_SITE.
static inline bool gft_bits_add_at(gft_bits *bits, size_t number, const char *site) {
    if (number / 64 >= bits->words.count &&
        !gft_raw_array_resize(&bits->words, sizeof(uint64_t), number / 64 + 1, site)) {
        return false;
    }
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it supposes that the + 1 can overflow
    bits->words.items[number / 64] |= (uint64_t)1 << number % 64;
    return true;
}

// Whether the number is in the set.
static inline bool gft_bits_has(const gft_bits *bits, size_t number) {
    return number / 64 < bits->words.count && (bits->words.items[number / 64] >> number % 64 & 1);
}

// Removes the number from the set, if it is there.
static inline void gft_bits_remove(gft_bits *bits, size_t number) {
    if (number / 64 < bits->words.count) {
        bits->words.items[number / 64] &= ~((uint64_t)1 << number % 64);
    }
}

// The least number in the set that is not below `from`, or GFT_NO_BIT.
static inline size_t gft_bits_next(const gft_bits *bits, size_t from) {
    uint64_t wanted = UINT64_MAX << from % 64;
    for (size_t at = from / 64; at < bits->words.count; at++, wanted = UINT64_MAX) {
        if (bits->words.items[at] & wanted) {
            return at * 64 + gft_lowest_bit(bits->words.items[at] & wanted);
        }
    }
    return GFT_NO_BIT;
}

// How many numbers are in the set. It visits each of them.
static inline size_t gft_bits_count(const gft_bits *bits) {
    size_t count = 0;
    for (uint32_t at = 0; at < bits->words.count; at++) {
        for (uint64_t word = bits->words.items[at]; word; word &= word - 1) {
            count++;
        }
    }
    return count;
}

// Empties the set and keeps its memory.
static inline void gft_bits_clear(gft_bits *bits) {
    if (bits->words.count) {
        memset(bits->words.items, 0, bits->words.count * sizeof(uint64_t));
    }
}

// Frees the set's memory, and leaves an empty set on the same allocator.
static inline void gft_bits_free(gft_bits *bits) {
    gft_array_free(&bits->words);
}

#endif
