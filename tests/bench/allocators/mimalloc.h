// mimalloc, loaded privately so that it does not become the process's malloc.
#ifndef BENCH_MIMALLOC_H
#define BENCH_MIMALLOC_H

#include <stddef.h>

typedef struct mimalloc_heap mimalloc_heap;

typedef struct mimalloc_api {
    void *(*allocate)(size_t size);
    void *(*allocate_small)(size_t size);
    void *(*allocate_small_zeroed)(size_t size);
    void (*release)(void *block);
    mimalloc_heap *(*heap_new)(void);
    void *(*heap_allocate_small)(mimalloc_heap *heap, size_t size);
    void (*heap_destroy)(mimalloc_heap *heap);
} mimalloc_api;

extern mimalloc_api mimalloc;

// Fills `mimalloc`, or ends the program. Only for a build that found the library.
void mimalloc_load(void);

#ifdef BENCH_MIMALLOC
#define BENCH_HAS_MIMALLOC
#define BENCH_IF_MIMALLOC(side) (&(side))
#else
#define BENCH_IF_MIMALLOC(side) NULL
#define BENCH_MIMALLOC ""
#endif

#endif
