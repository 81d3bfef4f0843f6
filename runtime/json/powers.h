// The powers of ten in binary, by which numbers are read and printed.
#ifndef JSON_POWERS_H
#define JSON_POWERS_H

#include <graft/base.h>

enum { LEAST_POWER_OF_TEN = -342, GREATEST_POWER_OF_TEN = 324 };

typedef struct uint128 {
    uint64_t high, low;
} uint128;

// The first 128 bits of 10^exponent, rounded up. Any thread.
uint128 power_of_ten(int exponent);

// floor(value / 2^bits), for a value of either sign whose size is below 2^40.
static inline int floor_shift(int64_t value, int bits) {
    const int64_t bias = (int64_t)1 << 40;
    return (int)(((value + bias) >> bits) - (bias >> bits));
}

// floor(log2(10^exponent)), which is the place of that power's first bit.
static inline int log2_of_power_of_ten(int exponent) {
    return floor_shift((int64_t)exponent * 1741647, 19);
}

static inline uint128 multiply_wide(uint64_t a, uint64_t b) {
#ifdef __SIZEOF_INT128__
    const __uint128_t product = (__uint128_t)a * b;
    return (uint128){(uint64_t)(product >> 64), (uint64_t)product};
#else
    const uint64_t a_low = (uint32_t)a, b_low = (uint32_t)b;
    const uint64_t first = (a >> 32) * b_low + (a_low * b_low >> 32);
    const uint64_t second = a_low * (b >> 32) + (uint32_t)first;
    return (uint128){(a >> 32) * (b >> 32) + (first >> 32) + (second >> 32), a * b};
#endif
}

#endif
