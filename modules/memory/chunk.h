// Chunks: the pieces of memory that allocators take from the system, and the two ways to use them.
// Nothing here locks.
#ifndef MEMORY_CHUNK_H
#define MEMORY_CHUNK_H

#include "poison.h"

#include <graft/declare.h>

enum { MEMORY_ALIGNMENT = 16, MEMORY_CACHE_LINE = 64 };

// Sizes and alignments above this are refused at the door, so that no sum of them overflows.
#define MEMORY_MAX_SIZE (SIZE_MAX / 8)

// Lies just before the chunk's usable bytes.
GFT_STRUCT(memory_chunk,
    (pointer(memory_chunk), next),
    (pointer(memory_chunk), previous),
    (foreign(uint8_t), base), // what the system gave, and its size
    (size_t, size));

GFT_STRUCT(memory_chunks,
    (pointer(memory_chunk), first),
    (size_t, committed));

// Hands out consecutive pieces of its chunks, which grow in size as more are needed.
GFT_STRUCT(memory_region,
    (memory_chunks, chunks),
    (foreign(uint8_t), cursor),
    (size_t, room),
    (size_t, next_size));

static inline size_t memory_round_up(size_t size, size_t alignment) {
    return (size + alignment - 1) & ~(alignment - 1);
}

// A block with a chunk to itself, which goes back to the system when it is released.
void *memory_chunks_allocate(memory_chunks *chunks, size_t size, size_t alignment);
void memory_chunks_release(memory_chunks *chunks, void *block);
void memory_chunks_clear(memory_chunks *chunks);

// Makes sure of a chunk with room for this piece.
bool memory_region_grow(memory_region *region, size_t size, size_t alignment);
// Takes back every piece, and arranges that as much again will fit in one chunk.
void memory_region_rewind(memory_region *region);
void memory_region_clear(memory_region *region);

// The piece is still poisoned.
static inline void *memory_region_take(memory_region *region, size_t size, size_t alignment) {
    size_t gap = -(uintptr_t)region->cursor & (alignment - 1);
    if (gap + size > region->room) {
        if (!memory_region_grow(region, size, alignment)) {
            return NULL;
        }
        gap = -(uintptr_t)region->cursor & (alignment - 1);
    }
    uint8_t *piece = region->cursor + gap;
    region->cursor = piece + size;
    region->room -= gap + size;
    return piece;
}

#endif
