// Keeps the instances that are at rest in a spatial tree, so that a view looks only at those near
// it. The others are awake, and every view tests them. Without the spatial module it tests all.
#ifndef RENDERER_RESTING_H
#define RENDERER_RESTING_H

#include "../state.h"

// Makes room for so many instances. False if memory ran out.
bool resting_reserve(size_t count);
// Adds an instance, which is awake at first. There must be room for it.
void resting_add(uint32_t instance);
void resting_remove(uint32_t instance);
// Forgets every instance.
void resting_clear(void);
// Puts to rest the instances that have kept still for long enough. Their bounds must be up to date.
void resting_update(void);
// Lists in rising order the instances that may be before all the planes, and returns their number.
// The list lasts for the frame, and is NULL if memory ran out.
uint32_t resting_candidates(const gft_vec4 *planes, uint32_t plane_count, uint32_t **instances);

// Call it, on any worker, when an instance's bounds change.
static inline void resting_wake(const renderer_resting *resting, uint32_t instance,
                                uint32_t frame) {
    renderer_bit_word *word = &resting->awake.items[instance / 64];
    const uint64_t bit = (uint64_t)1 << instance % 64;
    resting->sleepers.items[instance].moved_in = frame;
    if (!(atomic_load_explicit(word, memory_order_relaxed) & bit)) {
        atomic_fetch_or_explicit(word, bit, memory_order_relaxed);
    }
}

#endif
