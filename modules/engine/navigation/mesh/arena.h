// Memory for Recast and Detour. They do not always check an allocation, so they get theirs from an
// arena that leaves the call when it runs out, and that frees all of it at once.
#ifndef NAVIGATION_ARENA_H
#define NAVIGATION_ARENA_H

#include <graft/base.h>

typedef struct arena arena;

// NULL if memory ran out.
GFT_EXTERN arena *arena_create(void);
// NULL is accepted.
GFT_EXTERN void arena_destroy(arena *memory);
// Calls `run` with the libraries allocating from the arena on this thread. False if it is false, or
// if memory ran out within it.
GFT_EXTERN bool arena_run(arena *memory, bool (*run)(void *context), void *context);

// The libraries' allocation functions. Outside arena_run they are malloc and free, for any other
// user of the libraries in the process.
GFT_EXTERN void *arena_allocate(size_t size);
GFT_EXTERN void arena_release(void *block);

#endif
