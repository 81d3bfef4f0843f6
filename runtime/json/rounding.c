// Three ways to round, each for what the one before cannot decide: one exact operation on doubles,
// a product of 64 bits, and a comparison of big numbers.
#include "json/rounding.h"

#include "json/bignum.h"
#include "json/powers.h"

#include <graft/bits.h>

#include <float.h>
#include <math.h>

// A double is a whole significand times a power of two. The least is that of the subnormal numbers.
enum { DIGITS_IN_A_WORD = 19, LEAST_EXPONENT = DBL_MIN_EXP - DBL_MANT_DIG };

static uint32_t next_digit(const char **text) {
    *text += **text == '.';
    return (uint32_t)(*(*text)++ - '0');
}

// As many leading digits as fit in a word, and the power of ten that they count.
static uint64_t leading_digits(const json_decimal *number, int *exponent) {
    const char *text = number->text;
    uint64_t digits = 0;
    uint32_t left = number->count;
    for (; left && digits < 1000000000000000000u; left--) {
        digits = digits * 10 + next_digit(&text);
    }
    *exponent = number->exponent + (int)left;
    return digits;
}

// Compares the number with significand * 2^exponent.
static int compare_exactly(const json_decimal *number, uint64_t significand, int exponent) {
    bignum decimal = {0}, binary = bignum_of(significand);
    const char *text = number->text;
    for (uint32_t i = 0; i < number->count; i++) {
        bignum_multiply_add(&decimal, 10, next_digit(&text));
    }
    const int fives = number->exponent, twos = fives - exponent;
    bignum_scale(&decimal, twos > 0 ? (uint32_t)twos : 0, fives > 0 ? (uint32_t)fives : 0);
    bignum_scale(&binary, twos < 0 ? (uint32_t)-twos : 0, fives < 0 ? (uint32_t)-fives : 0);
    return bignum_compare(&decimal, &binary);
}

static double nearest(const json_decimal *number) {
    int power;
    const uint64_t digits = leading_digits(number, &power);
    if (digits == 0 || power < LEAST_POWER_OF_TEN || power > DBL_MAX_10_EXP) {
        return digits && power > 0 ? (double)INFINITY : 0;
    }
    // The number is about product * 2^scale. That has 62 or 63 bits, and is less than `doubt` off.
    const int top = (int)gft_highest_bit(digits);
    const uint64_t product = multiply_wide(digits << (63 - top), power_of_ten(power).high).high / 2;
    const int scale = log2_of_power_of_ten(power) + top - 61;
    const uint64_t doubt = power == number->exponent ? 2 : 12;

    int exponent = scale + (int)gft_highest_bit(product) + 1 - DBL_MANT_DIG;
    exponent = exponent < LEAST_EXPONENT ? LEAST_EXPONENT : exponent;
    const int dropped = exponent - scale;
    if (dropped > 64) {
        return 0;
    }
    const uint64_t half = (uint64_t)1 << (dropped - 1), rest = product & (half - 1 + half);
    const uint64_t below = product >> (dropped - 1) >> 1;
    const int side = rest > half           ? 1
                     : half - rest > doubt ? -1
                                           : compare_exactly(number, 2 * below + 1, exponent - 1);
    return ldexp((double)(below + (side > 0 || (side == 0 && below % 2))), exponent);
}

double json_nearest_double(const json_decimal *number) {
    static const double exact_powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                          1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                          1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const uint32_t size = (uint32_t)(number->exponent < 0 ? -number->exponent : number->exponent);
    if (number->count > DIGITS_IN_A_WORD || number->digits >> DBL_MANT_DIG ||
        size >= GFT_COUNT(exact_powers)) {
        return nearest(number);
    }
    const double digits = (double)(int64_t)number->digits;
    return number->exponent < 0 ? digits / exact_powers[size] : digits * exact_powers[size];
}
