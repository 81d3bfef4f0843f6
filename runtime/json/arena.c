// The arena's blocks. Those beyond its top are kept, to be used again.
#include "json/arena.h"

#include <stdlib.h>

enum { SMALLEST_BLOCK = 1 << 10, LARGEST_BLOCK = 1 << 20 };

struct json_block {
    json_block *next;
    size_t size;
    char bytes[];
};

bool json_arena_grow(json_arena *arena, size_t size) {
    json_block *last = arena->top.block, **link = last ? &last->next : &arena->first;
    if (!*link || (*link)->size < size) {
        const size_t usual = !last                        ? SMALLEST_BLOCK
                             : last->size < LARGEST_BLOCK ? 2 * last->size
                                                          : LARGEST_BLOCK;
        size = size > usual ? size : usual;
        json_block *added = malloc(sizeof *added + size);
        if (!added) {
            return false;
        }
        added->next = *link;
        added->size = size;
        *link = added;
    }
    arena->top = (json_arena_top){*link, (*link)->bytes, (*link)->size};
    return true;
}

void json_arena_free(json_arena *arena) {
    for (json_block *block = arena->first, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *arena = (json_arena){0};
}
