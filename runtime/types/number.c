// Loads and stores numbers by their descriptions. Both supported processors are little-endian.
#include "types/number.h"

#include <float.h>
#include <math.h>

int64_t number_least(const gft_type *type) {
    return type->kind == GFT_KIND_INT ? -(int64_t)number_most(type) - 1 : 0;
}

uint64_t number_most(const gft_type *type) {
    return UINT64_MAX >> (64 - 8 * type->size + (type->kind == GFT_KIND_INT));
}

number number_load(const gft_type *type, const void *value) {
    if (type->kind == GFT_KIND_FLOAT) {
        const double real =
            type->size == sizeof(float) ? (double)*(const float *)value : *(const double *)value;
        return (number){GFT_KIND_FLOAT, .real = real};
    }
    uint64_t bits = 0;
    memcpy(&bits, value, type->size);
    if (type->kind == GFT_KIND_INT && bits > number_most(type)) {
        return (number){GFT_KIND_INT, .natural = bits | ~number_most(type)};
    }
    return (number){GFT_KIND_UINT, .natural = bits};
}

static double real_of(number n) {
    return n.kind == GFT_KIND_FLOAT ? n.real
           : n.kind == GFT_KIND_INT ? (double)n.whole
                                    : (double)n.natural;
}

static bool store_real(const gft_type *type, void *value, double real) {
    if (type->size == sizeof(double)) {
        *(double *)value = real;
        return true;
    }
    // Up to half a unit beyond FLT_MAX still rounds to it.
    const bool fits = !isfinite(real) || fabs(real) < 0x1.ffffffp127;
    *(float *)value = fits ? (float)real : real < 0 ? -FLT_MAX : FLT_MAX;
    return fits;
}

static number whole_of(double real, bool *exact) {
    *exact = real >= -0x1p63 && real < 0x1p64 && real == trunc(real);
    if (real < 0) {
        return (number){GFT_KIND_INT, .whole = real < -0x1p63 ? INT64_MIN : (int64_t)real};
    }
    return (number){GFT_KIND_UINT, .natural = real >= 0x1p64 ? UINT64_MAX
                                              : real > 0     ? (uint64_t)real
                                                             : 0};
}

bool number_store(const gft_type *type, void *value, number n) {
    if (type->kind == GFT_KIND_FLOAT) {
        return store_real(type, value, real_of(n));
    }
    if (type->kind == GFT_KIND_BOOL) {
        *(bool *)value = real_of(n) != 0;
        return true;
    }
    bool exact = true;
    if (n.kind == GFT_KIND_FLOAT) {
        n = whole_of(n.real, &exact);
    }
    const bool negative = n.kind == GFT_KIND_INT && n.whole < 0;
    if (negative ? n.whole < number_least(type) : n.natural > number_most(type)) {
        n.natural = negative ? (uint64_t)number_least(type) : number_most(type);
        exact = false;
    }
    memcpy(value, &n.natural, type->size);
    return exact;
}
