// Computes the table of powers of ten when it is first needed.
#include "json/powers.h"

#include "platform/threads.h"
#include "json/bignum.h"

#include <graft/bits.h>

#include <stdatomic.h>

// 5^55 is the last power of five that fits in 128 bits.
enum { LAST_EXACT_POWER = 55 };

static uint128 table[GREATEST_POWER_OF_TEN - LEAST_POWER_OF_TEN + 1];
static atomic_bool is_filled;
static gft_lock lock;

// The number has at least four limbs.
static uint128 first_bits(bignum n, bool round_up) {
    bignum_scale(&n, 31 - gft_highest_bit(n.limbs[n.count - 1]), 0);
    const uint32_t *top = &n.limbs[n.count - 4];
    // The low half of no power is all ones, so nothing is carried.
    return (uint128){(uint64_t)top[3] << 32 | top[2], ((uint64_t)top[1] << 32 | top[0]) + round_up};
}

// A power of ten has the bits of that power of five.
static void fill_table(void) {
    bignum n = bignum_of(1);
    bignum_scale(&n, 128, 0);
    for (int exponent = 0; exponent <= GREATEST_POWER_OF_TEN; exponent++) {
        table[exponent - LEAST_POWER_OF_TEN] = first_bits(n, exponent > LAST_EXACT_POWER);
        bignum_multiply_add(&n, 5, 0);
    }
    n = bignum_of(1);
    bignum_scale(&n, 1024, 0);
    for (int exponent = -1; exponent >= LEAST_POWER_OF_TEN; exponent--) {
        bignum_divide(&n, 5);
        table[exponent - LEAST_POWER_OF_TEN] = first_bits(n, true);
    }
}

uint128 power_of_ten(int exponent) {
    if (!atomic_load_explicit(&is_filled, memory_order_acquire)) {
        os_lock(&lock);
        if (!is_filled) {
            fill_table();
            is_filled = true;
        }
        os_unlock(&lock);
    }
    return table[exponent - LEAST_POWER_OF_TEN];
}
