// Seeded random numbers. A generator is plain data: keep it in GFT_STATE or a component, and it is
// saved, restored and replayed with the game. The same seed gives the same numbers everywhere.
//
//     game->random = gft_random_seeded(gft_host->options()->seed);
//     const int die = gft_random_int(&game->random, 1, 6);
//
// C leaves the order of a call's arguments, and of an initialiser's parts, to the compiler: draw
// one number in each statement.
#ifndef GRAFT_RANDOM_H
#define GRAFT_RANDOM_H

#include <graft/hash.h>
#include <graft/math.h>

// A generator of random numbers, for one thread at a time. All zero is a good generator too.
GFT_STRUCT(gft_random, (uint64_t, state));

// A generator that gives the same numbers for the same seed, on every platform.
static inline gft_random gft_random_seeded(uint64_t seed) {
    return GFT_VALUE(gft_random, gft_hash_mix(seed));
}

// The next 32 random bits. The algorithm is the PCG family's XSH RR.
static inline uint32_t gft_random_bits(gft_random *random) {
    random->state = random->state * 6364136223846793005u + 1442695040888963407u;
    const uint32_t folded = (uint32_t)((random->state ^ random->state >> 18) >> 27);
    const uint32_t turn = (uint32_t)(random->state >> 59);
    return folded >> turn | folded << (32 - turn) % 32;
}

// A random integer from `low` to `high`, both included; `low` if `high` is below it.
static inline int gft_random_int(gft_random *random, int low, int high) {
    const uint64_t count = high > low ? (uint64_t)((int64_t)high - low) + 1 : 1;
    const uint64_t fair = ((uint64_t)1 << 32) / count * count;
    uint32_t bits = gft_random_bits(random);
    while (bits >= fair) {
        bits = gft_random_bits(random);
    }
    return (int)(low + (int64_t)(bits % count));
}

// A random number from `low` to `high`, evenly spread.
static inline float gft_random_float(gft_random *random, float low, float high) {
    return low + (high - low) * ((float)(gft_random_bits(random) >> 8) / 16777216.0f);
}

// True with this probability, from 0 to 1.
static inline bool gft_random_chance(gft_random *random, float probability) {
    return gft_random_float(random, 0, 1) < probability;
}

// A random vector of length 1, with every direction as likely.
static inline gft_vec3 gft_random_direction(gft_random *random) {
    const float y = gft_random_float(random, -1, 1);
    const float angle = gft_random_float(random, 0, GFT_TAU);
    const float radius = gft_sqrt(1 - y * y);
    return gft_vec3_make(radius * gft_cos(angle), y, radius * gft_sin(angle));
}

#endif
