// Natural numbers of up to 1,536 bits, for exact conversions between decimal and binary.
#ifndef JSON_BIGNUM_H
#define JSON_BIGNUM_H

#include <graft/base.h>

enum { BIGNUM_LIMBS = 48 };

// All zero is the number 0.
typedef struct bignum {
    uint32_t limbs[BIGNUM_LIMBS]; // the lowest first; those from `count` on are zero
    uint32_t count;
} bignum;

bignum bignum_of(uint64_t value);
void bignum_multiply_add(bignum *n, uint32_t factor, uint32_t addend);
// Multiplies by 2^twos * 5^fives.
void bignum_scale(bignum *n, uint32_t twos, uint32_t fives);
// Rounds down.
void bignum_divide(bignum *n, uint32_t divisor);
// -1, 0 or 1, as `a` is less than, equal to or greater than `b`.
int bignum_compare(const bignum *a, const bignum *b);

#endif
