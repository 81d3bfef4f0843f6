// The contact kernels for any processor, on arrays that a compiler can vectorise.
#include "batch.h"

#define WIDE_INLINE GFT_INLINE
#define WIDE_FUNCTION static
#define KERNELS portable_kernels

typedef struct wide {
    alignas(32) float lanes[LANES];
} wide;

#define LANEWISE(name, parameters, value) \
    WIDE_INLINE wide name parameters { \
        wide result; \
        for (int i = 0; i < LANES; i++) { \
            result.lanes[i] = (value); \
        } \
        return result; \
    }

LANEWISE(wide_of, (float value), value)
LANEWISE(wide_load, (const float *values), values[i])
LANEWISE(wide_add, (wide a, wide b), a.lanes[i] + b.lanes[i])
LANEWISE(wide_sub, (wide a, wide b), a.lanes[i] - b.lanes[i])
LANEWISE(wide_mul, (wide a, wide b), a.lanes[i] * b.lanes[i])
LANEWISE(wide_div, (wide a, wide b), a.lanes[i] / b.lanes[i])
LANEWISE(wide_sqrt, (wide a), gft_sqrt(a.lanes[i]))
LANEWISE(wide_min, (wide a, wide b), gft_min(a.lanes[i], b.lanes[i]))
LANEWISE(wide_max, (wide a, wide b), gft_max(a.lanes[i], b.lanes[i]))
LANEWISE(wide_if_positive, (wide test, wide a, wide b), test.lanes[i] > 0 ? a.lanes[i] : b.lanes[i])

WIDE_INLINE void wide_store(float *values, wide a) {
    memcpy(values, a.lanes, sizeof a.lanes);
}

WIDE_INLINE bool wide_any_positive(wide test) {
    bool any = false;
    for (int i = 0; i < LANES; i++) {
        any |= test.lanes[i] > 0;
    }
    return any;
}

WIDE_INLINE void wide_transpose(wide rows[LANES]) {
    for (int i = 0; i < LANES; i++) {
        for (int k = 0; k < i; k++) {
            const float value = rows[i].lanes[k];
            rows[i].lanes[k] = rows[k].lanes[i];
            rows[k].lanes[i] = value;
        }
    }
}

#include "kernels.h"
