// What the check for double frees knows of a heap's small blocks. In a run that `checks_frees`,
// each span is followed by a note for each of its blocks, so finding one needs no search and no
// lock. A note names sites by number, which makes the notes small enough to stay in the cache.
#ifndef MEMORY_SPAN_NOTES_H
#define MEMORY_SPAN_NOTES_H

#include "heap.h"

// The number of the site that allocated the block. Once it is free, also MEMORY_NOTE_FREED, and the
// number of the site that freed it, times MEMORY_NOTE_FREED_AT.
typedef _Atomic uint32_t memory_span_note;

enum {
    MEMORY_NOTE_FREED = 1 << MEMORY_SITE_BITS,
    MEMORY_NOTE_FREED_AT = 2 * MEMORY_NOTE_FREED,
    MEMORY_SPAN_NOTE_BYTES = MEMORY_SPAN_SIZE / MEMORY_ALIGNMENT * sizeof(uint32_t),
};

// A site's number is its place in the state's `site_places`, a hash table that only grows.
enum { MEMORY_SITE_UNKNOWN, MEMORY_SITE_RESET, MEMORY_SITE_PLACES = 1 << MEMORY_SITE_BITS };

// Where the search for a site begins. NULL is always there, as MEMORY_SITE_UNKNOWN.
static inline uint32_t memory_site_home(const char *site) {
    return (uint32_t)(uintptr_t)site * 0x9e3779b1u >> (32 - MEMORY_SITE_BITS);
}

static inline const char *memory_site_at(uint32_t number) {
    return atomic_load_explicit(&memory->site_places[number], memory_order_relaxed);
}

// What freeing a block at that site adds to its note.
static inline uint32_t memory_note_freed_at(uint32_t number) {
    return number * MEMORY_NOTE_FREED_AT + MEMORY_NOTE_FREED;
}

// `size` is any in the block's class. Its blocks lie at least as far apart as the power of two
// below that.
static inline memory_span_note *memory_span_note_of(void *block, size_t size) {
    const size_t index =
        (uintptr_t)block % MEMORY_SPAN_SIZE >> gft_highest_bit((size - 1) | MEMORY_ALIGNMENT);
    return (memory_span_note *)(memory_base_of(block, MEMORY_SPAN_SIZE) + MEMORY_SPAN_SIZE) + index;
}

// Marks a block as freed, in one step that only one thread can take. Returns the note as it was,
// which has MEMORY_NOTE_FREED if the block was free already.
static inline uint32_t memory_span_note_free(memory_span_note *note, uint32_t site_number) {
    uint32_t was = atomic_load_explicit(note, memory_order_relaxed);
    while (!(was & MEMORY_NOTE_FREED) && !atomic_compare_exchange_weak_explicit(
                                             note, &was, was + memory_note_freed_at(site_number),
                                             memory_order_relaxed, memory_order_relaxed)) {
    }
    return was;
}

#endif
