// Quick 64-bit hashes for tables and for noticing change. They are no defence against an attacker.
#ifndef GRAFT_HASH_H
#define GRAFT_HASH_H

#include <graft/base.h>

// Spreads every bit of `value` over the result. No two values give the same one.
static inline uint64_t gft_hash_mix(uint64_t value) {
    value = (value ^ value >> 32) * 0x9e3779b97f4a7c15u;
    value = (value ^ value >> 29) * 0xd6e8feb86659fd93u;
    return value ^ value >> 32;
}

// Adds `value` to a running hash. The order matters.
static inline uint64_t gft_hash_add(uint64_t hash, uint64_t value) {
    return gft_hash_mix(hash + 0x9e3779b97f4a7c15u) ^ value;
}

// The hash of `size` bytes.
static inline uint64_t gft_hash_bytes(const void *data, size_t size) {
    const char *next = (const char *)data;
    uint64_t hash = size;
    for (; size >= 8; size -= 8, next += 8) {
        uint64_t word;
        memcpy(&word, next, 8);
        hash = gft_hash_add(hash, word);
    }
    uint64_t rest = 0;
    if (size) {
        memcpy(&rest, next, size);
    }
    return gft_hash_mix(gft_hash_add(hash, rest));
}

// The hash of a string, without its terminating zero.
static inline uint64_t gft_hash_text(const char *text) {
    return gft_hash_bytes(text, strlen(text));
}

#endif
