// Takes chunks from the system and gives them back.
#include "chunk.h"

#include <graft/platform.h>

enum {
    // Smaller chunks come from the runtime's heap: a game has thousands of small arenas, and a
    // mapping for each would cost a system call and a whole page.
    SMALLEST_MAPPING = 32 << 10,
    FIRST_CHUNK = 1 << 10,
    LARGEST_STEP = 4 << 20,
};

static uint8_t *end_of(const memory_chunk *chunk) {
    return chunk->base + chunk->size;
}

// A chunk with at least `size` usable bytes, all poisoned.
static memory_chunk *add_chunk(memory_chunks *chunks, size_t size, size_t alignment) {
    size_t total = sizeof(memory_chunk) + size + (alignment - MEMORY_ALIGNMENT);
    uint8_t *base = NULL;
    if (total < SMALLEST_MAPPING) {
        base = gft_alloc->resize((gft_allocator){0}, NULL, 0, total);
    } else {
        total = memory_round_up(total, gft_platform->page_size());
        base = gft_platform->map_pages(total);
    }
    if (!base) {
        return NULL;
    }
    const size_t gap = -((uintptr_t)base + sizeof(memory_chunk)) & (alignment - 1);
    memory_chunk *chunk = (memory_chunk *)(base + gap);
    *chunk = (memory_chunk){.next = chunks->first, .base = base, .size = total};
    if (chunks->first) {
        chunks->first->previous = chunk;
    }
    chunks->first = chunk;
    chunks->committed += total;
    memory_poison(chunk + 1, total - gap - sizeof *chunk);
    return chunk;
}

static void remove_chunk(memory_chunks *chunks, const memory_chunk *chunk) {
    const memory_chunk old = *chunk;
    if (chunks->first == chunk) {
        chunks->first = old.next;
    } else {
        old.previous->next = old.next;
    }
    if (old.next) {
        old.next->previous = old.previous;
    }
    chunks->committed -= old.size;
    memory_unpoison(old.base, old.size);
    if (old.size < SMALLEST_MAPPING) {
        gft_free((gft_allocator){0}, old.base, old.size);
    } else {
        gft_platform->unmap_pages(old.base, old.size);
    }
}

void *memory_chunks_allocate(memory_chunks *chunks, size_t size, size_t alignment) {
    memory_chunk *chunk = add_chunk(chunks, size + MEMORY_RED_ZONE, alignment);
    return chunk ? chunk + 1 : NULL;
}

void memory_chunks_release(memory_chunks *chunks, void *block) {
    remove_chunk(chunks, (memory_chunk *)block - 1);
}

void memory_chunks_clear(memory_chunks *chunks) {
    while (chunks->first) {
        remove_chunk(chunks, chunks->first);
    }
}

static void start_on(memory_region *region, memory_chunk *chunk) {
    region->cursor = (uint8_t *)(chunk + 1);
    region->room = (size_t)(end_of(chunk) - region->cursor);
}

bool memory_region_grow(memory_region *region, size_t size, size_t alignment) {
    const size_t usual = region->next_size ? region->next_size : FIRST_CHUNK;
    const size_t needed = size + alignment;
    memory_chunk *chunk =
        add_chunk(&region->chunks, needed > usual ? needed : usual, MEMORY_ALIGNMENT);
    if (!chunk) {
        return false;
    }
    start_on(region, chunk);
    region->next_size = chunk->size < LARGEST_STEP / 2 ? chunk->size * 2 : LARGEST_STEP;
    return true;
}

void memory_region_rewind(memory_region *region) {
    memory_chunk *chunk = region->chunks.first;
    if (chunk && chunk->next) {
        const size_t total = region->chunks.committed;
        memory_region_clear(region);
        region->next_size = total;
    } else if (chunk) {
        start_on(region, chunk);
        memory_poison(region->cursor, region->room);
    }
}

void memory_region_clear(memory_region *region) {
    memory_chunks_clear(&region->chunks);
    *region = (memory_region){0};
}
