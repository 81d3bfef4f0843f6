// Chunks: the pieces of memory that allocators take from the system, and the ways to use them.
// Nothing here locks.
#ifndef MEMORY_CHUNK_H
#define MEMORY_CHUNK_H

#include "ledger.h"

enum {
    MEMORY_ALIGNMENT = 16,
    MEMORY_CACHE_LINE = 64,
    // Smaller chunks come from the runtime's heap: a game has thousands of small arenas, and a
    // mapping for each would cost a system call and a whole page.
    MEMORY_SMALLEST_MAPPING = 32 << 10,
};

// Sizes and alignments above this are refused at once, so that no sum of them overflows.
#define MEMORY_MAX_SIZE (SIZE_MAX / 8)

// The first member of whatever is kept in a doubly linked list.
GFT_STRUCT(memory_link, (pointer(memory_link), next), (pointer(memory_link), previous));
GFT_STRUCT(memory_list, (pointer(memory_link), first));

// Lies just before the chunk's usable bytes.
GFT_STRUCT(memory_chunk,
    (memory_link, link),
    (foreign(uint8_t), base), // what the system gave, and its size
    (size_t, size),
    (pointer(memory_account), account));

// Hands out consecutive pieces of its chunks, which grow in size as more are needed.
GFT_STRUCT(memory_region,
    (foreign(uint8_t), cursor),
    (size_t, room),
    (memory_list, chunks),
    (size_t, committed),
    (size_t, next_size));

static inline size_t memory_round_up(size_t size, size_t alignment) {
    return (size + alignment - 1) & ~(alignment - 1);
}

// The start of the aligned stretch of `size` bytes, a power of two, that holds `block`.
static inline uint8_t *memory_base_of(void *block, size_t size) {
    return (uint8_t *)block - ((uintptr_t)block & (size - 1));
}

static inline void memory_list_push(memory_list *list, memory_link *link) {
    *link = (memory_link){.next = list->first};
    if (list->first) {
        list->first->previous = link;
    }
    list->first = link;
}

static inline void memory_list_remove(memory_list *list, const memory_link *link) {
    *(link->previous ? &link->previous->next : &list->first) = link->next;
    if (link->next) {
        link->next->previous = link->previous;
    }
}

// Zeroed pages at an alignment, of which `charge` bytes count as committed.
void *memory_map(memory_account *account, size_t size, size_t alignment, size_t charge);
void memory_unmap(memory_account *account, void *pages, size_t size, size_t charge);

// A poisoned block with a chunk to itself, which goes back to the system when it is released.
void *memory_chunks_allocate(memory_account *account, memory_list *chunks, size_t size,
                             size_t alignment);
void memory_chunks_release(memory_list *chunks, void *block);
void memory_chunks_clear(memory_list *chunks);

static inline memory_chunk *memory_chunk_of(void *block) {
    return (memory_chunk *)block - 1;
}

// The piece is still poisoned. Its size is a multiple of MEMORY_ALIGNMENT.
void *memory_region_take(memory_account *account, memory_region *region, size_t size,
                         size_t alignment);
// Cuts at most `count` pieces that the present chunk has room for, and returns how many. They are
// written from the last to the first, since a stock is used from its end.
size_t memory_region_cut_run(memory_region *region, size_t size, void **pieces, size_t count);
// Takes back every piece, and arranges that as much again will fit in one chunk.
void memory_region_rewind(memory_region *region);
void memory_region_clear(memory_region *region);

// The next piece of the present chunk, which has room for it.
static inline void *memory_region_cut(memory_region *region, size_t size) {
    uint8_t *piece = region->cursor;
    region->cursor = piece + size;
    region->room -= size;
    return piece;
}

#endif
