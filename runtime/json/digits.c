// Finds the shortest digits of a number by Giulietti's Schubfach method, and lays them out.
#include "json/digits.h"

#include "json/powers.h"

#include <graft/bits.h>

#include <float.h>

#define EIGHT_ZEROS 0x3030303030303030u

// digits * 10^exponent
typedef struct decimal {
    uint64_t digits;
    int exponent;
} decimal;

// power * factor / 2^128, made odd if it is not whole. It then compares with even numbers as the
// exact quotient does.
GFT_INLINE uint64_t scale_to_odd(uint128 power, uint64_t factor) {
    const uint128 product = multiply_wide(power.high, factor);
    const uint64_t fraction = product.low + multiply_wide(power.low, factor).high;
    return (product.high + (fraction < product.low)) | (fraction > 1);
}

// The reals that round to significand * 2^exponent are scaled so that their interval is from 1 to
// 10 wide. It then holds at most one multiple of ten, and at least one whole number. At a power of
// two the interval is `lopsided`, since the number below is nearer than the one above.
GFT_INLINE decimal shortest(uint64_t significand, int exponent, bool lopsided) {
    // floor(log10(2^exponent)), or that of three quarters of it
    const int tens = floor_shift((int64_t)exponent * 1262611 - (lopsided ? 524031 : 0), 22);
    const int shift = exponent + log2_of_power_of_ten(-tens) + 1;
    const uint128 power = power_of_ten(-tens);
    // In quarters. The ends belong to the interval if the significand is even.
    const uint64_t odd = significand % 2;
    const uint64_t least = scale_to_odd(power, (4 * significand - 2 + lopsided) << shift) + odd;
    const uint64_t exact = scale_to_odd(power, 4 * significand << shift);
    const uint64_t most = scale_to_odd(power, (4 * significand + 2) << shift) - odd;

    const uint64_t below = exact / 4, ten_below = below / 10 * 10;
    const bool down_to_ten = least <= 4 * ten_below, up_to_ten = 4 * ten_below + 40 <= most;
    const bool up = 4 * below + 4 <= most;
    // If the one above is nearer, or is as near and even, or the one below is outside.
    const bool rather_up = (exact + below % 2 > 4 * below + 2) | (least > 4 * below);
    // With no branches, since these cases are as good as random.
    const uint64_t whole = below + (up & rather_up);
    const uint64_t round = ten_below + 10 * (uint64_t)up_to_ten;
    const uint64_t use_round = 0 - (uint64_t)((below >= 10) & (down_to_ten | up_to_ten));
    return (decimal){(round & use_round) | (whole & ~use_round), tens};
}

// The eight digits of a number below 10^8, one a byte, with the first in the lowest. Each step
// halves all the groups of digits at once.
GFT_INLINE uint64_t spread_digits(uint32_t number) {
    const uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
    const uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007f0000007f;
    const uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    const uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000f;
    return tens | (twos - tens * 10) << 8;
}

// Both supported processors are little-endian.
static void put_digits(char *out, uint64_t spread) {
    spread |= EIGHT_ZEROS;
    memcpy(out, &spread, sizeof spread);
}

char *json_format_natural(char *out, uint64_t natural) {
    const uint64_t last = spread_digits((uint32_t)(natural % 100000000));
    if (natural >= 100000000) {
        out = json_format_natural(out, natural / 100000000);
        put_digits(out, last);
        return out + 8;
    }
    const uint32_t zeros = natural ? gft_lowest_bit(last) / 8 : 7;
    put_digits(out, last >> 8 * zeros);
    return out + 8 - zeros;
}

// A number's digits from the first that is not zero, as d.dddddddddddddddd * 10^exponent.
typedef struct scientific {
    char first;
    uint64_t rest[2]; // spread
    int count;        // up to the last that is not zero
    int exponent;
} scientific;

// `places` is 9 or 17, and the number has at most so many digits.
GFT_INLINE scientific to_scientific(decimal number, int places) {
    const uint64_t unit = places == 9 ? 100000000 : 10000000000000000;
    for (; number.digits < unit / 100; number.exponent--) {
        number.digits *= 10; // only for a subnormal number
    }
    static const uint8_t factors[] = {1, 10, 100};
    const int missing = (number.digits < unit) + (number.digits < unit / 10);
    number = (decimal){number.digits * factors[missing], number.exponent - missing};
    const uint64_t rest = number.digits % unit;
    const uint64_t early = spread_digits((uint32_t)(places == 9 ? rest : rest / 100000000));
    const uint64_t late = places == 9 ? 0 : spread_digits((uint32_t)(rest % 100000000));
    const uint32_t count = late    ? 10 + gft_highest_bit(late) / 8
                           : early ? 2 + gft_highest_bit(early) / 8
                                   : 1;
    return (scientific){(char)('0' + number.digits / unit),
                        {early, late},
                        (int)count,
                        number.exponent + places - 1};
}

// Writes all 17 places.
GFT_INLINE void put_places(char *out, scientific number) {
    out[0] = number.first;
    put_digits(out + 1, number.rest[0]);
    put_digits(out + 9, number.rest[1]);
}

// With a point after `whole` digits, if any follow those.
GFT_INLINE char *put_with_point(char *out, scientific number, int whole) {
    put_places(out, number);
    if (number.count <= whole) {
        return out + whole;
    }
    out[whole] = '.';
    const int skipped = whole - 1;
    put_digits(out + whole + 1, (skipped < 8 ? number.rest[0] : number.rest[1]) >> skipped % 8 * 8);
    if (skipped < 8) {
        put_digits(out + 10, number.rest[1]);
    }
    return out + number.count + 1;
}

GFT_INLINE char *lay_out(char *out, scientific number, int precision) {
    const int exponent = number.exponent;
    if (exponent >= 0 && (exponent < precision || exponent < number.count)) {
        return put_with_point(out, number, exponent + 1);
    }
    if (exponent < 0 && exponent >= -4) {
        put_digits(out, 0);
        out[1] = '.';
        put_places(out + 1 - exponent, number);
        return out + 1 - exponent + number.count;
    }
    out = put_with_point(out, number, 1);
    *out++ = 'e';
    *out++ = exponent < 0 ? '-' : '+';
    const int size = exponent < 0 ? -exponent : exponent;
    *out = '0';
    return json_format_natural(out + (size < 10), (uint64_t)size);
}

// `bits` are those of a positive number with that many bits in its fraction.
GFT_INLINE decimal shortest_of_bits(uint64_t bits, int fraction_bits, int least_exponent) {
    const uint64_t one = (uint64_t)1 << fraction_bits, fraction = bits & (one - 1);
    const int biased = (int)(bits >> fraction_bits);
    return shortest(biased ? one | fraction : fraction, least_exponent + (biased ? biased - 1 : 0),
                    fraction == 0 && biased > 1);
}

// A float is read by way of the nearest double. For this float alone, that takes its shortest
// digits, 7.038531e-26, to its neighbour, so it gets one digit more.
enum { MISREAD_FLOAT_BITS = 0x15ae43fd };
static const decimal misread_float = {70385307, -33};

char *json_format_float(char *out, float real) {
    uint32_t bits;
    memcpy(&bits, &real, sizeof bits);
    *out = '-';
    out += bits >> 31;
    if (!(bits & INT32_MAX)) {
        *out = '0';
        return out + 1;
    }
    const decimal number =
        (bits & INT32_MAX) == MISREAD_FLOAT_BITS
            ? misread_float
            : shortest_of_bits(bits & INT32_MAX, FLT_MANT_DIG - 1, FLT_MIN_EXP - FLT_MANT_DIG);
    return lay_out(out, to_scientific(number, 9), FLT_DIG);
}

char *json_format_double(char *out, double real) {
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    *out = '-';
    out += bits >> 63;
    if (!(bits & INT64_MAX)) {
        *out = '0';
        return out + 1;
    }
    const decimal number =
        shortest_of_bits(bits & INT64_MAX, DBL_MANT_DIG - 1, DBL_MIN_EXP - DBL_MANT_DIG);
    return lay_out(out, to_scientific(number, 17), DBL_DIG);
}
