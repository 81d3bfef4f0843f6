// Schoolbook arithmetic on 32-bit limbs.
#include "json/bignum.h"

#include <graft/log.h>

bignum bignum_of(uint64_t value) {
    return (bignum){{(uint32_t)value, (uint32_t)(value >> 32)}, value >> 32 ? 2 : value != 0};
}

void bignum_multiply_add(bignum *n, uint32_t factor, uint32_t addend) {
    uint64_t carry = addend;
    for (uint32_t i = 0; i < n->count; i++) {
        carry += (uint64_t)n->limbs[i] * factor;
        n->limbs[i] = (uint32_t)carry;
        carry >>= 32;
    }
    if (carry) {
        GFT_ASSERT(n->count < BIGNUM_LIMBS);
        n->limbs[n->count++] = (uint32_t)carry;
    }
}

void bignum_scale(bignum *n, uint32_t twos, uint32_t fives) {
    while (twos || fives) {
        uint32_t factor = 1;
        for (; fives && factor <= UINT32_MAX / 5; fives--) {
            factor *= 5;
        }
        for (; twos && factor <= UINT32_MAX / 2; twos--) {
            factor *= 2;
        }
        bignum_multiply_add(n, factor, 0);
    }
}

void bignum_divide(bignum *n, uint32_t divisor) {
    uint64_t remainder = 0;
    for (uint32_t i = n->count; i-- > 0;) {
        const uint64_t part = remainder << 32 | n->limbs[i];
        n->limbs[i] = (uint32_t)(part / divisor);
        remainder = part % divisor;
    }
    n->count -= n->count && !n->limbs[n->count - 1];
}

int bignum_compare(const bignum *a, const bignum *b) {
    for (uint32_t i = a->count > b->count ? a->count : b->count; i-- > 0;) {
        if (a->limbs[i] != b->limbs[i]) {
            return a->limbs[i] < b->limbs[i] ? -1 : 1;
        }
    }
    return 0;
}
