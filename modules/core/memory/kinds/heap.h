// The heap's size classes and spans, which the fast path uses too.
#ifndef MEMORY_HEAP_H
#define MEMORY_HEAP_H

#include "kinds.h"

enum { MEMORY_LARGEST_CLASS = 64 << 10, MEMORY_SPAN_SIZE = 256 << 10, MEMORY_SPAN_COLOURS = 32 };

// An aligned stretch of blocks of one class, which only one thread cache hands out. So blocks that
// different workers were given share no cache line, whoever frees them.
GFT_STRUCT(memory_span,
    (memory_link, link), // in its bin's spans, or in the heap's full ones
    (pointer(memory_thread_cache), thread),
    (pointer(memory_account), account),
    (memory_free_list, freed),
    (uint32_t, size_class),
    (uint32_t, used),    // blocks handed out or in the bin
    (uint32_t, cut),     // the offset of the first block that has never been used
    (uint32_t, charged), // the pages below that are all that it has touched
    (bool, full));

// Classes go up by 16 bytes to 128, and from there by four steps to each doubling.
static inline uint32_t memory_class_of(size_t size) {
    const size_t steps = (size - 1) / MEMORY_ALIGNMENT;
    const uint32_t doublings = gft_highest_bit(steps | 4) - 2;
    return doublings * 4 + (uint32_t)(steps >> doublings);
}

// Whether a heap's block comes from a span, and not from a chunk of its own.
static inline bool memory_is_in_span(size_t size, size_t alignment) {
    return size <= MEMORY_LARGEST_CLASS && alignment <= MEMORY_CACHE_LINE;
}

// Headers lie at different offsets, or they would all compete for one set of the processor's cache.
static inline memory_span *memory_span_of(void *block) {
    const size_t colour = (uintptr_t)block / MEMORY_SPAN_SIZE % MEMORY_SPAN_COLOURS;
    return (memory_span *)(memory_base_of(block, MEMORY_SPAN_SIZE) + colour * MEMORY_CACHE_LINE);
}

static inline uint64_t memory_span_number(const void *block) {
    return (uintptr_t)block / MEMORY_SPAN_SIZE;
}

// Where a thread cache records that the block's span is its own, which saves reading the span's
// header on another page.
static inline memory_counter *memory_span_hint(memory_thread_cache *thread, const void *block) {
    return &thread->own_spans[memory_span_number(block) % MEMORY_SPAN_HINTS];
}

// Unmaps the spans that were kept for their notes. Call it when no heap is left.
void memory_drop_retired_spans(void);

// The account of the heap that a block came from.
const memory_account *memory_heap_account_of(void *block, size_t size, size_t alignment);

#endif
