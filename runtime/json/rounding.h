// Rounds a decimal number to the nearest double, with ties to even.
#ifndef JSON_ROUNDING_H
#define JSON_ROUNDING_H

#include <graft/base.h>

// The most characters that a number may have in a document.
enum { JSON_LONGEST_NUMBER = 63 };

// A number without its sign: its digits, taken as a whole number, times 10^exponent.
typedef struct json_decimal {
    const char *text; // the digits, which may have a point among them
    uint32_t count;   // of digits, at most JSON_LONGEST_NUMBER
    int exponent;
    uint64_t digits; // their value, which is used only if there are few enough for it to fit
} json_decimal;

// Infinity if the number is too large.
double json_nearest_double(const json_decimal *number);

#endif
