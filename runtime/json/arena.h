// The memory of a document's nodes and texts. It is taken in order, and given back in reverse.
#ifndef JSON_ARENA_H
#define JSON_ARENA_H

#include <graft/base.h>

typedef struct json_block json_block;

// A copy of this marks a moment. Assigning it back frees all that has been taken since.
typedef struct json_arena_top {
    json_block *block;
    char *free;
    size_t room;
} json_arena_top;

// All zero is an empty arena.
typedef struct json_arena {
    json_arena_top top;
    json_block *first;
} json_arena;

// Moves on to a block that has room for `size` bytes. False if memory ran out.
bool json_arena_grow(json_arena *arena, size_t size);
void json_arena_free(json_arena *arena);

// `size` is a multiple of eight. NULL if memory ran out.
static inline void *json_arena_take(json_arena *arena, size_t size) {
    if (size > arena->top.room && !json_arena_grow(arena, size)) {
        return NULL;
    }
    char *taken = arena->top.free;
    arena->top.free += size;
    arena->top.room -= size;
    return taken;
}

#endif
